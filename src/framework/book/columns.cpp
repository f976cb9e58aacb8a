#include "lundframe/framework/book/columns.h"

#include "lundframe/core/ConfigurationError.h"
#include "lundframe/core/random.h"
#include "lundframe/framework/book/BasketReader.h"
#include "lundframe/framework/book/columnNodes.h"
#include "lundframe/framework/book/misreadMembers.h"
#include "lundframe/framework/describe/installation.h"

#include <TInterpreter.h>

#include <map>
#include <mutex>

namespace lundframe {
namespace {

std::mutex bookersInUse;

/// Where the `book` function of a node is kept. The compiler and RDataFrame spell the usual types differently.
BoundFunction& placeOfBooker(std::string node) {
  static std::map<std::string, BoundFunction> known;
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"VecOps::", ""}, {"ULong64_t", "unsigned long long"}, {"Long64_t", "long long"}, {" >", ">"}};
  for (const auto& [from, to] : spellings)
    for (std::size_t at = 0; (at = node.find(from)) != node.npos;) node.replace(at, from.size(), to);
  return known[node];
}

BoundFunction compiledBooker(const std::string& node) {
  if (static bool included = false; !std::exchange(included, true)) { // the interpreter cannot link std::call_once
    gInterpreter->AddIncludePath((installPrefix() + "/include").c_str());
    gInterpreter->Declare("#include <lundframe/framework/book/columnNodes.h>");
  }
  const auto book = reinterpret_cast<BoundFunction>(gInterpreter->Calc(("(long)&" + node + "::book").c_str()));
  if (!book) throw std::runtime_error("ROOT cannot compile " + node + " with the headers in " + installPrefix());
  return book;
}

/// The `book` function of a node of columnNodes.h. `type` is RDataFrame's name for a type, and never a user's text.
template <class Function> Function bookerOf(const std::string& nodeTemplate, const std::string& type) {
  const std::string node = "lundframe::" + nodeTemplate + "<" + type + ">";
  const std::lock_guard lock(bookersInUse);
  BoundFunction& book = placeOfBooker(node);
  if (!book) book = compiledBooker(node);
  return reinterpret_cast<Function>(book);
}

/// NumPy's name for each type of number, and the names that C++ and ROOT have for it. Copies take the first.
const std::map<std::string, std::vector<std::string>>& namesOfNumbers() {
  static const std::map<std::string, std::vector<std::string>> names{
      {"bool", {"bool", "Bool_t"}},
      {"int8", {"char", "signed char", "Char_t", "int8_t"}},
      {"int16", {"short", "Short_t", "int16_t"}},
      {"int32", {"int", "Int_t", "int32_t"}},
      {"int64", {"long long", "long", "Long_t", "Long64_t", "int64_t"}},
      {"uint8", {"unsigned char", "UChar_t", "uint8_t"}},
      {"uint16", {"unsigned short", "UShort_t", "uint16_t"}},
      {"uint32", {"unsigned int", "UInt_t", "uint32_t"}},
      {"uint64", {"unsigned long long", "unsigned long", "ULong_t", "ULong64_t", "uint64_t", "size_t"}},
      {"float32", {"float", "Float_t", "Float16_t"}},
      {"float64", {"double", "Double_t", "Double32_t"}}};
  return names;
}

/// The `numberType` for RDataFrame's name of a type.
std::string numberTypeOf(std::string type) {
  for (const std::string array : {"ROOT::VecOps::RVec<", "ROOT::RVec<", "std::vector<", "vector<"}) {
    if (type.rfind(array, 0) != 0) continue;
    type = type.substr(array.size(), type.size() - array.size() - 1);
    type.erase(type.find_last_not_of(' ') + 1);
    const std::string element = type == "TRefArray" ? "uint32[]" : numberTypeOf(type);
    return element.empty() ? "" : element + "[]";
  }
  if (type.rfind("std::", 0) == 0) type.erase(0, 5);
  for (const auto& [number, names] : namesOfNumbers())
    if (std::count(names.begin(), names.end(), type) > 0) return number;
  return {};
}

int levelsOfArrays(const std::string& type) { return static_cast<int>(std::count(type.begin(), type.end(), '[')); }

/// `type` is a `numberType` with at most one level of arrays.
auto copierOf(const std::string& type) {
  const std::string& number = namesOfNumbers().at(type.substr(0, type.find('['))).front();
  return bookerOf<decltype(&CopyNode<float>::book)>("CopyNode",
                                                    levelsOfArrays(type) ? "ROOT::RVec<" + number + ">" : number);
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

bool enterPrecompiled(const std::type_info& node, BoundFunction book) {
  placeOfBooker(typeName(node)) = book;
  return true;
}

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

bool holdsNumbers(const std::string& type, int depth) {
  const std::string numbers = numberTypeOf(type);
  return !numbers.empty() && levelsOfArrays(numbers) <= depth;
}

std::string numberType(RNode& node, const std::string& column, TTree* tree) {
  if (std::string stored = tree ? BasketReader::typeOf(*tree, column) : ""; !stored.empty()) return stored;
  try {
    return numberTypeOf(columnType(node, column));
  } catch (const std::exception&) { // RDataFrame lists columns of which it cannot tell the type
    return {};
  }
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
    if (std::unique_ptr<BasketReader> reader = tree ? BasketReader::of(*tree, column) : nullptr) {
      if (!direct) startRun();
      direct->add(std::move(reader));
    } else {
      const std::string type = columnType(node, column);
      if (!holdsNumbers(type, 2))
        throw ConfigurationError("the column \"" + column + "\" is a " + type + ", but must hold numbers" +
                                 "; of an object, name a member, as `lundframe inspect` shows");
      direct.reset();
      leftToRoot.push_back(column);
      const std::string before = extend();
      bookerOf<decltype(&ListNode<float>::book)>("ListNode", type)(node, list, before, column);
    }
  }
  refuseMisreadMembers(node, leftToRoot, tree);
  return list;
}

std::vector<const InputColumn*> membersOfList(const InputColumn& last) {
  std::vector<const InputColumn*> members;
  for (const InputColumn* member = &last; member; member = member->previous)
    if (member->values) members.push_back(member);
  std::reverse(members.begin(), members.end());
  return members;
}

void defineCopy(RNode& node, const std::string& name, const std::string& column, TTree* tree, std::string type) {
  const std::string own = numberType(node, column, tree);
  if (own.empty() || levelsOfArrays(own) > 1)
    throw ConfigurationError("it is a " + (own.empty() ? columnType(node, column) : own) +
                             ", but only numbers and arrays of them can be copied");
  if (name != column && node.HasColumn(name)) throw ConfigurationError("there is already a column \"" + name + '"');
  if (type.empty()) type = own;
  if (levelsOfArrays(own) != levelsOfArrays(type))
    throw ConfigurationError("it is a " + own + " here, but a " + type + " in another input");
  const auto refuse = [column, own, type] {
    throw ConfigurationError("the " + own + " \"" + column + "\" has a value that does not fit the " + type +
                             " of the earlier inputs; list this input first");
  };
  const std::string list = defineList(node, name + "__copy", {column}, tree);
  copierOf(type)(node, name, list, refuse);
}

void defineZero(RNode& node, const std::string& name, const std::string& type) {
  const std::string list = defineList(node, name + "__zero", {});
  copierOf(type)(node, name, list, {});
}

void defineLength(RNode& node, const std::string& name, const std::string& column, TTree* tree) {
  const auto length = [](const InputColumn& last) { return (last.values ? last : *last.previous).values.size(); };
  const std::string list = defineList(node, name + "__length", {column}, tree);
  node = node.HasColumn(name) ? node.Redefine(name, length, {list}) : node.Define(name, length, {list});
}

void defineIntegers(RNode& node, const std::string& name, const std::string& column) {
  const std::string list = defineList(node, name, {column});
  node = node.Define(name, [](const InputColumn& last) { return ROOT::RVecI(last.values.integers()); }, {list});
}

void defineFloats(RNode& node, const std::string& name, const std::string& column) {
  const auto convert = [](const InputColumn& last) {
    ROOT::RVecF values(last.values.size());
    for (int i = 0; i < last.values.size(); ++i) values[i] = static_cast<float>(last.values[i]);
    return values;
  };
  const std::string list = defineList(node, name, {column});
  node = node.Define(name, convert, {list});
}

void defineProduct(RNode& node, const std::string& name, const std::vector<std::string>& columns, TTree* tree,
                   double* incomplete, bool zeroIsUnset) {
  const auto product = [incomplete, zeroIsUnset](const InputColumn& last) {
    double result = 1;
    bool complete = true;
    for (const InputColumn* factor = &last; factor; factor = factor->previous) {
      if (factor->values.size() > 0 && !(zeroIsUnset && factor->values[0] == 0)) result *= factor->values[0];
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

void writeColumn(RNode& node, const std::string& column, TreeWriter& writer) {
  bookerOf<decltype(&WriteNode<float>::book)>("WriteNode", columnType(node, column))(node, column, writer);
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
