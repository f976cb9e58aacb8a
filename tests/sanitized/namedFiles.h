#pragma once

// These fuzz the files that algorithms' properties name. Each file is either refused, or gives usable results.
namespace lundframe {

/// The background events are the particles of jets.root.
void fuzzBackgroundFiles(long first, long rounds);

void fuzzRatioFiles(long first, long rounds);

/// DDT maps, and the text of a model's preprocessing.
void fuzzTexts(long first, long rounds);

} // namespace lundframe
