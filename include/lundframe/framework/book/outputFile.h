#pragma once

#include "lundframe/framework/describe/Description.h"

#include <Compression.h>

class TFile;

/// What an output file holds beside the tree `lund`. All of it adds up under `hadd`. Failures are WriteErrors.
namespace lundframe {

// Level 1 makes files as small as the default level does, in half the time.
inline constexpr auto outputCompression = ROOT::RCompressionSetting::EAlgorithm::kZSTD;
inline constexpr int outputCompressionLevel = 1;
inline constexpr int outputCompressionSettings = 100 * outputCompression + outputCompressionLevel;

/// As a histogram with labelled bins.
void writeCounts(const std::string& path, const Counts& counts);

/// Each table that has columns, under `prefix` and its name, in which a slash makes a folder. A dense one is a TH1D or
/// TH2D whose bins are centred on 0, 1, 2, ...; a sparse one is a tree of its rows, which `hadd` strings together.
void writeSums(const std::string& path, const std::string& prefix, const Sums& sums);

/// A text is a tree of one entry, so that a merged file has one entry for each job.
void writeRecord(const std::string& path, const std::string& name, const std::string& text);

/// The texts that `writeRecord` stored under `name`; none if there is no such record.
std::vector<std::string> readRecords(TFile& file, const std::string& name);

/// All values of a branch of floats in the tree `lund`.
std::vector<float> readBranch(const std::string& path, const std::string& branch);

/// Joins the trees in the order given, without decompressing them, and adds the histograms.
void mergeFiles(const std::vector<std::string>& pieces, const std::string& path);

} // namespace lundframe
