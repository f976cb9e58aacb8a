#pragma once

#include "fuzzing.h"
#include "isolated.h"

#include <vector>

class TBranch;
class TFile;

struct ByteRange {
  long long begin, size;
};

/// The bytes of one object of a ROOT file.
ByteRange recordOf(TFile& file, const char* name);

/// Appends each basket of a branch, and also the end of its header, which has its sizes.
void appendBaskets(TBranch& branch, std::vector<ByteRange>& records);

/// Copies a file to damaged.root, with a few bytes changed in one of its records: mostly near its ends, where the
/// lengths and offsets are.
void damage(const char* path, const std::vector<ByteRange>& records, Random& random);

/// Runs a round for each seed, and prints how they ended.
void fuzz(const char* subject, long first, long rounds, const std::function<Outcome(Random&)>& round);
