#pragma once

#include "lundframe/core/Column.h"
#include "lundframe/framework/describe/ConfiguredStep.h"

#include <cstdint>
#include <deque>

namespace lundframe {

/// A column for a range of events, laid out as Awkward Array does it.
struct EventColumn {
  Column values;
  /// Each event's list runs from one of these positions to the next. It is null if each event has one number.
  const std::int64_t* offsets = nullptr;
  /// For lists of lists, `offsets` refers to these, and these to the values.
  const std::int64_t* inner_offsets = nullptr;
};

/// A branch for the events that pass the filters.
struct FilledBranch {
  std::vector<char> bytes;
  std::vector<int> counts; ///< The number of values in each event.
};

/// Runs steps on columns in memory, as an event loop does on a data frame.
class ArrayChain {
public:
  struct Filled {
    std::vector<FilledBranch> branches;
    std::vector<int> passing;                ///< The events that pass the filters.
    std::vector<std::vector<double>> counts; ///< The sums of each step's counters.
  };

  /// Appends a step. Each input names an earlier step, a branch of one, or a column. A variation takes effect.
  const ConfiguredStep& add(const std::string& name, const Description& description,
                            const std::vector<std::string>& inputs);

  /// The columns that the steps read.
  const std::vector<std::string>& columns() const { return columns_; }

  /// Takes the columns in the order of `columns()`. Any number of threads may call this at once.
  Filled run(int events, const std::vector<EventColumn>& columns, const std::vector<std::string>& branches) const;

private:
  /// A step's result, one of its outputs, or a column.
  struct Source {
    int step = -1, column = -1;
    const Output* output = nullptr;
  };
  class Loop;

  /// Finds a step or a branch by its name. If there is none, the result's `step` is −1.
  Source find(const std::string& name) const;

  /// The same, but any other name is a column, which is added to `columns()` if it is new.
  Source sourceOf(const std::string& name);

  std::deque<ConfiguredStep> steps_;
  std::vector<std::vector<Source>> sources_; ///< For each step, these give its parameters, or a reader's columns.
  std::vector<std::string> columns_;
};

} // namespace lundframe
