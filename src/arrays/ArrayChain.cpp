#include "lundframe/framework/arrays/ArrayChain.h"

#include "lundframe/framework/arrays/ArrayBinding.h"
#include "lundframe/framework/describe/InputColumn.h"

#include <algorithm>

namespace lundframe {
namespace {

/// Turns an event's numbers into the value of a parameter, which it leaves in the slot.
using Conversion = const void* (*)(const Column& numbers, Slot& slot);

const void* toNumber(const Column& numbers, Slot& slot) {
  if (numbers.size() != 1)
    throw ConfigurationError("an input has " + std::to_string(numbers.size()) +
                             " numbers in an event, but must have 1");
  return &slot.hold([&] { return numbers[0]; });
}

const void* toIntegers(const Column& numbers, Slot& slot) {
  return &slot.hold([&] { return numbers.integers(); });
}

template <class T> const void* toReals(const Column& numbers, Slot& slot) {
  std::vector<T> values(numbers.size());
  for (int i = 0; i < numbers.size(); ++i) values[i] = static_cast<T>(numbers[i]);
  return &slot.hold([&] { return std::move(values); });
}

/// Returns null for a type to which no column can be converted.
Conversion conversionTo(const std::type_info& type) {
  return type == typeid(double)                ? &toNumber
         : type == typeid(std::vector<int>)    ? &toIntegers
         : type == typeid(std::vector<float>)  ? &toReals<float>
         : type == typeid(std::vector<double>) ? &toReals<double>
                                               : nullptr;
}

Column valuesIn(const EventColumn& column, int event) {
  if (!column.offsets) return column.values.part(event, 1);
  std::int64_t begin = column.offsets[event], end = column.offsets[event + 1];
  if (column.inner_offsets) begin = column.inner_offsets[begin], end = column.inner_offsets[end];
  return column.values.part(begin, end - begin);
}

} // namespace

/// One thread's event loop. It holds each step's result for the current event, and the sums of its counters.
class ArrayChain::Loop {
public:
  Loop(const ArrayChain& chain, const std::vector<EventColumn>& columns)
      : chain_(chain), columns_(columns), states_(chain.steps_.size()) {
    for (std::size_t step = 0; step < states_.size(); ++step) {
      State& state = states_[step];
      const Description& description = *chain.steps_[step].described();
      const std::size_t sources = chain.sources_[step].size();
      state.arguments.resize(sources), state.branches.resize(sources), state.converted.resize(sources);
      state.counts.resize(description.counters.size());
      state.list.resize(description.type.columns ? sources : 0);
      for (std::size_t i = 1; i < state.list.size(); ++i) state.list[i].previous = &state.list[i - 1];
      for (std::size_t i = 0; i < description.inputs.size(); ++i)
        state.conversions.push_back(conversionTo(*description.type.parameters[i]));
    }
  }

  /// Calls the steps in order, until a filter rejects the event.
  bool passes(int event) {
    event_ = event;
    for (std::size_t step = 0; step < states_.size(); ++step) {
      const ConfiguredStep& configured = chain_.steps_[step];
      try {
        call(*configured.described(), chain_.sources_[step], states_[step]);
      } catch (const std::bad_alloc&) {
        throw;
      } catch (const std::exception& error) {
        throw ConfigurationError(configured.owner() + ": " + error.what());
      }
      if (configured.is_filter && !*static_cast<const bool*>(states_[step].result)) return false;
      if (configured.is_variation) states_[chain_.sources_[step][0].step].result = states_[step].result;
    }
    return true;
  }

  Column numbers(const Source& source, Slot& slot) const {
    if (!source.output) return valuesIn(columns_[source.column], event_);
    const auto read = reinterpret_cast<ArrayBinding::Read>(source.output->bound);
    return read(source.output->getter, states_[source.step].result, slot);
  }

  const std::vector<double>& counts(std::size_t step) const { return states_[step].counts; }

private:
  struct State {
    const void* result = nullptr;
    Slot slot;
    std::vector<double> counts;
    std::vector<const void*> arguments;
    std::vector<Slot> branches, converted;
    std::vector<Conversion> conversions;
    std::vector<InputColumn> list; ///< Only a reader has this.
  };

  void call(const Description& description, const std::vector<Source>& sources, State& state) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Source& source = sources[i];
      if (description.type.columns) state.arguments[0] = &fill(state.list[i], source, state.branches[i]);
      else if (source.column < 0 && !source.output) state.arguments[i] = states_[source.step].result;
      else state.arguments[i] = state.conversions[i](numbers(source, state.branches[i]), state.converted[i]);
    }
    const void* const algorithm = chain_.steps_[&state - states_.data()].instance().get();
    const auto bound = reinterpret_cast<ArrayBinding::Call>(description.type.bound_call);
    state.result = bound(description.type.call, algorithm, state.arguments.data(), state.slot);
    for (std::size_t i = 0; i < state.counts.size(); ++i)
      state.counts[i] += description.counters[i].getter.get<double>(state.result);
  }

  const InputColumn& fill(InputColumn& member, const Source& source, Slot& slot) const {
    member.values = numbers(source, slot);
    if (source.output || !columns_[source.column].inner_offsets) return member;
    const EventColumn& column = columns_[source.column];
    member.nested = true;
    member.counts.clear();
    for (std::int64_t list = column.offsets[event_]; list < column.offsets[event_ + 1]; ++list)
      member.counts.push_back(static_cast<int>(column.inner_offsets[list + 1] - column.inner_offsets[list]));
    return member;
  }

  const ArrayChain& chain_;
  const std::vector<EventColumn>& columns_;
  std::vector<State> states_;
  int event_ = 0;
};

ArrayChain::Source ArrayChain::find(const std::string& name) const {
  for (int step = 0; step < static_cast<int>(steps_.size()); ++step) {
    if (steps_[step].name == name) return {step};
    for (const Output& output : steps_[step].described()->outputs)
      if (output.enabled && output.bound && steps_[step].name + "_" + output.name == name) return {step, -1, &output};
  }
  return {};
}

ArrayChain::Source ArrayChain::sourceOf(const std::string& name) {
  if (const Source found = find(name); found.step >= 0) return found;
  if (std::count(columns_.begin(), columns_.end(), name) == 0) columns_.push_back(name);
  return {-1, static_cast<int>(std::find(columns_.begin(), columns_.end(), name) - columns_.begin())};
}

const ConfiguredStep& ArrayChain::add(const std::string& name, const Description& description,
                                      const std::vector<std::string>& inputNames) {
  std::vector<Input> inputs;
  for (const std::string& input : inputNames) {
    const Source found = find(input);
    inputs.push_back(found.step >= 0 && !found.output ? Input(steps_[found.step]) : Input(input));
  }
  const ConfiguredStep step(name, description, inputs);
  const AlgorithmType& type = description.type;
  std::vector<Source> sources;
  onBehalfOf(step.owner(), [&] {
    if (type.fill) throw ConfigurationError("it adds up histograms, which only a job or an RDataFrame does");
    for (const std::string& column : type.columns ? type.columns(step.instance().get()) : step.parameters()) {
      const Source source = sources.emplace_back(sourceOf(column));
      const bool isNumbers = source.column >= 0 || source.output;
      if (type.columns ? !isNumbers : isNumbers && !conversionTo(*type.parameters[sources.size() - 1]))
        throw ConfigurationError("its input \"" + column + "\" must be " + (isNumbers ? "an algorithm" : "numbers"));
    }
    if (step.is_variation && (sources[0].step < 0 || sources[0].output))
      throw ConfigurationError("it varies numbers, but on arrays only the result of an algorithm can be varied");
  });
  sources_.push_back(std::move(sources));
  return steps_.emplace_back(step);
}

ArrayChain::Filled ArrayChain::run(int events, const std::vector<EventColumn>& columns,
                                   const std::vector<std::string>& branches) const {
  std::vector<Source> written;
  for (const std::string& name : branches)
    if (!written.emplace_back(find(name)).output) throw ConfigurationError("the branch " + name + " holds no numbers");
  std::vector<Slot> slots(written.size());
  Filled filled{std::vector<FilledBranch>(written.size()), {}, {}};
  Loop loop(*this, columns);
  for (int event = 0; event < events; ++event) {
    if (!loop.passes(event)) continue;
    filled.passing.push_back(event);
    for (std::size_t i = 0; i < written.size(); ++i) {
      const Column values = loop.numbers(written[i], slots[i]);
      const char* const first = static_cast<const char*>(values.data());
      FilledBranch& branch = filled.branches[i];
      branch.bytes.insert(branch.bytes.end(), first, first + std::size_t(values.size()) * values.bytes());
      branch.counts.push_back(values.size());
    }
  }
  for (std::size_t step = 0; step < steps_.size(); ++step) filled.counts.push_back(loop.counts(step));
  return filled;
}

} // namespace lundframe
