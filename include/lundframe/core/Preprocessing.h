#pragma once

#include <string>
#include <vector>

namespace lundframe {

/// One algorithm that has changed the jets, with all that its result depends on.
struct Stage {
  struct Setting {
    std::string name, value;
    /// Whether a model that does not state this setting may be taken to agree with it.
    bool is_optional = false;
  };

  std::string algorithm;
  std::vector<Setting> settings;
};

/// The algorithms between the reader and a tagger. A model stores those that it was trained with, as text.
class Preprocessing {
public:
  std::vector<Stage> stages;

  /// Reads what `text` wrote. Release 0.1 left out each property that had its default, so those are filled in.
  static Preprocessing parse(const std::string& text);

  /// As in `Spra(variant=spra1, hadronic_radius=0.12, ...) > LundDeclusterer(algorithm=cambridge, ...)`. What an
  /// algorithm's further inputs went through is among its settings, in square brackets.
  std::string text() const;

  /// The first way in which this differs from what a model was trained with, as a clause. It is empty if there is none.
  std::string differenceFrom(const Preprocessing& trained) const;
};

} // namespace lundframe
