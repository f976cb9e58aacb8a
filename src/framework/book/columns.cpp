#include "lundframe/framework/book/columns.h"

#include "lundframe/core/ConfigurationError.h"
#include "lundframe/core/random.h"
#include "lundframe/framework/book/BasketReader.h"
#include "lundframe/framework/book/columnNodes.h"
#include "lundframe/framework/book/misreadMembers.h"
#include "lundframe/framework/describe/installation.h"

#include <TInterpreter.h>

#include <mutex>
#include <set>

namespace lundframe {
namespace {

/// The `book` function of a node of columnNodes.h. `type` is RDataFrame's name for a type, and never a user's text.
template <class Function> Function bookerOf(const std::string& nodeTemplate, const std::string& type) {
  static std::mutex mutex;
  static std::map<std::string, Function> known;
  const std::lock_guard lock(mutex);
  if (known.empty()) {
    gInterpreter->AddIncludePath((installPrefix() + "/include").c_str());
    gInterpreter->Declare("#include <lundframe/framework/book/columnNodes.h>");
  }
  Function& book = known[type];
  const std::string address = "(long)&lundframe::" + nodeTemplate + "<" + type + ">::book";
  if (!book) book = reinterpret_cast<Function>(gInterpreter->Calc(address.c_str()));
  if (!book)
    throw std::runtime_error("ROOT cannot compile a reader of " + type + " with the headers in " + installPrefix());
  return book;
}

/// Consecutive members of a list of columns, read by one node.
class BasketList {
public:
  void add(std::unique_ptr<BasketReader> reader) { members_.emplace_back(std::move(reader), InputColumn()); }

  /// Returns an empty column that follows them, which a list's users skip. With no members it changes nothing here, so
  /// that any number of threads may start a list.
  InputColumn read(const InputColumn* before) {
    for (auto& [reader, column] : members_) reader->read(column), column.previous = std::exchange(before, &column);
    InputColumn end;
    end.previous = before;
    return end;
  }

private:
  std::vector<std::pair<std::unique_ptr<BasketReader>, InputColumn>> members_;
};

} // namespace

void InputColumn::append(const TRefArray& references) {
  const long long first = references.LowerBound(), end = first + counts.emplace_back(references.GetEntriesFast());
  for (long long i = first; i < end; ++i) copy_.push_back(references.GetUID(static_cast<int>(i)) & uniqueIdMask);
  values = copy_;
}

std::string columnType(RNode& node, const std::string& column) {
  if (!node.HasColumn(column)) throw ConfigurationError("there is no column \"" + column + '"');
  // RDataFrame marks the types that the interpreter has not seen, as ours are in a compiled program.
  constexpr std::string_view mark = "CLING_UNKNOWN_TYPE_";
  const std::string type = node.GetColumnType(column);
  return type.rfind(mark, 0) == 0 ? type.substr(mark.size()) : type;
}

bool holdsNumbers(std::string type, int depth) {
  for (const std::string array : {"ROOT::VecOps::RVec<", "ROOT::RVec<", "std::vector<", "vector<"}) {
    if (depth == 0 || type.rfind(array, 0) != 0) continue;
    type = type.substr(array.size(), type.size() - array.size() - 1);
    type.erase(type.find_last_not_of(' ') + 1);
    return (type == "TRefArray" && depth == 2) || holdsNumbers(type, depth - 1);
  }
  if (type.rfind("std::", 0) == 0) type.erase(0, 5);
  // clang-format off
  static const std::set<std::string> numbers{
      "bool", "char", "signed char", "short", "int", "long", "long long", "float", "double",
      "unsigned char", "unsigned short", "unsigned int", "unsigned long", "unsigned long long",
      "Bool_t", "Char_t", "Short_t", "Int_t", "Long_t", "Long64_t", "Float_t", "Float16_t", "Double_t", "Double32_t",
      "UChar_t", "UShort_t", "UInt_t", "ULong_t", "ULong64_t",
      "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "size_t"};
  // clang-format on
  return numbers.count(type) != 0;
}

void onEachSample(RNode& node, ROOT::RDF::SampleCallback_t callback) {
  std::string name = "lundframe__sample";
  while (node.HasColumn(name)) name += '_';
  node = node.DefinePerSample(name, [callback](unsigned slot, const ROOT::RDF::RSampleInfo& sample) {
    callback(slot, sample);
    return 0;
  });
}

std::string defineList(RNode& node, const std::string& prefix, const std::vector<std::string>& columns, TTree* tree) {
  std::string list;
  std::shared_ptr<BasketList> direct; // the columns since the last that RDataFrame must read
  std::vector<std::string> leftToRoot;
  int nodes = 0;
  const auto extend = [&] { return std::exchange(list, prefix + "__list" + std::to_string(nodes++)); };
  const auto startRun = [&] {
    direct = std::make_shared<BasketList>();
    if (const std::string before = extend(); before.empty())
      node = node.Define(list, [direct] { return direct->read(nullptr); });
    else node = node.Define(list, [direct](const InputColumn& last) { return direct->read(&last); }, {before});
  };

  startRun();
  for (const std::string& column : columns) {
    const std::string type = columnType(node, column);
    if (!holdsNumbers(type, 2))
      throw ConfigurationError("the column \"" + column + "\" is a " + type + ", but must hold numbers");
    if (std::unique_ptr<BasketReader> reader = tree ? BasketReader::of(*tree, column) : nullptr) {
      if (!direct) startRun();
      direct->add(std::move(reader));
    } else {
      direct.reset();
      leftToRoot.push_back(column);
      const std::string before = extend();
      bookerOf<decltype(&ListNode<float>::book)>("ListNode", type)(node, list, before, column);
    }
  }
  refuseMisreadMembers(node, leftToRoot, tree);
  return list;
}

void defineCopy(RNode& node, const std::string& name, const std::string& column, TTree* tree) {
  const std::string type = columnType(node, column);
  if (!holdsNumbers(type, 1))
    throw ConfigurationError("it is a " + type + ", but only numbers and arrays of them can be copied");
  refuseMisreadMembers(node, {column}, tree);
  if (name != column) bookerOf<decltype(&CopyNode<float>::book)>("CopyNode", type)(node, name, column);
}

void defineIntegers(RNode& node, const std::string& name, const std::string& column) {
  const std::string list = defineList(node, name, {column});
  node = node.Define(name, [](const InputColumn& last) { return ROOT::RVecI(last.values.integers()); }, {list});
}

void defineProduct(RNode& node, const std::string& name, const std::vector<std::string>& columns, TTree* tree,
                   double* incomplete) {
  const auto product = [incomplete](const InputColumn& last) {
    double result = 1;
    bool complete = true;
    for (const InputColumn* factor = &last; factor; factor = factor->previous) {
      if (factor->values.size() > 0) result *= factor->values[0];
      else if (factor->values) complete = false;
    }
    if (!complete && incomplete) *incomplete += 1;
    return result;
  };
  const std::string list = defineList(node, name, columns, tree);
  node = node.Define(name, product, {list});
}

void defineSeed(RNode& node, const std::string& name, const std::vector<std::string>& columns, TTree* tree) {
  const auto hash = [](const InputColumn& last) {
    std::uint64_t key = 0;
    for (const InputColumn* part = &last; part; part = part->previous)
      for (int i = 0; i < part->values.size(); ++i) key = keyed::draw(key, keyed::keyOf(part->values[i]));
    return static_cast<double>(key >> 11);
  };
  const std::string list = defineList(node, name, columns, tree);
  node = node.Define(name, hash, {list});
}

void varyOutput(RNode& node, const std::string& branch, const Accessor& getter, const std::string& variation) {
  bookerOf<decltype(&VariedOutputNode<float>::book)>("VariedOutputNode", columnType(node, branch))(node, branch, getter,
                                                                                                   variation);
}

void defineAddress(RNode& node, const std::string& name, const std::string& column) {
  bookerOf<decltype(&RelayNode<float>::book)>("RelayNode", columnType(node, column))(node, name, column, {});
}

void defineFromAddress(RNode& node, const std::string& name, const std::string& type,
                       const std::function<const void*()>& address) {
  bookerOf<decltype(&RelayNode<float>::book)>("RelayNode", type)(node, name, "", address);
}

} // namespace lundframe
