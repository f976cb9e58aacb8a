#pragma once

#include "lundframe/framework/book/nodes.h"
#include "lundframe/framework/describe/InputColumn.h"

class TTree;

/// Booking on columns whose types are known only at run time.
namespace lundframe {

class TreeWriter;

/// Throws a ConfigurationError if there is no such column.
std::string columnType(RNode& node, const std::string& column);

/// Whether `type` is a number within at most `depth` arrays. An array of TRefArrays counts as two.
bool holdsNumbers(const std::string& type, int depth);

/// NumPy's name for a column's numbers, followed by "[]" for each level of arrays around them, as in "float32[]". It is
/// empty if the column holds anything else. A `tree` adds the columns that only a BasketReader can read.
std::string numberType(RNode& node, const std::string& column, TTree* tree = nullptr);

/// Calls `callback` whenever a slot of the event loop starts on a file, or on a range of its entries.
void onEachSample(RNode& node, ROOT::RDF::SampleCallback_t callback);

/// Books the columns as a list of InputColumn, under hidden names that start with `prefix`. Returns the list's name.
/// If the frame runs on one thread over a `tree` whose branches it does not vary, a BasketReader reads those that it
/// can. Columns that RDataFrame would misread are refused, here and in the functions below.
std::string defineList(RNode& node, const std::string& prefix, const std::vector<std::string>& columns,
                       TTree* tree = nullptr);

/// The members of a list that have values, in the order of their names.
std::vector<const InputColumn*> membersOfList(const InputColumn& last);

/// Defines or redefines `name` as a column's number or array of numbers, in the `numberType` given or else in its own.
/// However the input stores it, the copy is a plain number or an RVec. A value that the type cannot hold ends the loop.
void defineCopy(RNode& node, const std::string& name, const std::string& column, TTree* tree = nullptr,
                std::string type = "");

/// Defines a number of that `numberType` that is always 0.
void defineZero(RNode& node, const std::string& name, const std::string& type);

/// Defines or redefines an int as the length of an array.
void defineLength(RNode& node, const std::string& name, const std::string& column, TTree* tree = nullptr);

/// Defines an RVecI as a copy of an array of bools or integers. One that is no `int` becomes the largest.
void defineIntegers(RNode& node, const std::string& name, const std::string& column);

/// Defines an RVecF as a copy of an array of any numbers.
void defineFloats(RNode& node, const std::string& name, const std::string& column);

/// Defines a double as the product of numeric columns. Of an array, the first element counts. An empty one counts as 1,
/// as does a 0 with `zeroIsUnset`, and the events that have one are added to `incomplete`.
void defineProduct(RNode& node, const std::string& name, const std::vector<std::string>& columns, TTree* tree = nullptr,
                   double* incomplete = nullptr, bool zeroIsUnset = false);

/// Defines a double, a whole number below 2^53, as a hash of numeric columns.
void defineSeed(RNode& node, const std::string& name, const std::vector<std::string>& columns, TTree* tree = nullptr);

/// Has each event that passes add a column's value to a new branch. It must be a number or an RVec of numbers.
void writeColumn(RNode& node, const std::string& column, TreeWriter& writer);

/// Varies a branch, of which `getter` gives the value from the result of a VaryNode of the name `variation`.
void varyOutput(RNode& node, const std::string& branch, const Accessor& getter, const std::string& variation);

/// Defines a `const void*` as the address of a column's value.
void defineAddress(RNode& node, const std::string& name, const std::string& column);

/// Defines a column of `type` as a copy of the value at an address. Where that is null, it is 0 or an empty array.
void defineFromAddress(RNode& node, const std::string& name, const std::string& type,
                       const std::function<const void*()>& address);

} // namespace lundframe
