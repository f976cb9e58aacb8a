#include "lundframe/framework/book/BookedSums.h"

#include "lundframe/framework/book/VariedBranches.h"
#include "lundframe/framework/book/outputFile.h"

#include <ROOT/RDFHelpers.hxx>

namespace lundframe {

/// An RDataFrame action that calls an algorithm's `fill` with the address of its result.
class FillAction : public ROOT::Detail::RDF::RActionImpl<FillAction> {
public:
  using Result_t = Sums;

  FillAction(const AlgorithmType& type, Instance algorithm, std::shared_ptr<Sums> sums)
      : type_(&type), algorithm_(std::move(algorithm)), sums_(std::move(sums)) {}

  FillAction MakeNew(void* result, std::string_view = "") {
    return {*type_, algorithm_, *static_cast<std::shared_ptr<Sums>*>(result)};
  }

  /// The nominal action is given its tables; a variation's makes its own.
  void Initialize() {
    if (sums_->empty()) *sums_ = type_->sums(algorithm_.get(), false);
  }
  void InitTask(TTreeReader*, unsigned) {}
  void Exec(unsigned, const void* result) { type_->fill(algorithm_.get(), result, *sums_); }
  void Finalize() {}
  std::shared_ptr<Sums> GetResultPtr() const { return sums_; }
  std::string GetActionName() const { return "FillSums"; }

private:
  const AlgorithmType* type_;
  Instance algorithm_;
  std::shared_ptr<Sums> sums_;
};

BookedSums::BookedSums(const Step& step, RNode node) {
  const AlgorithmType& type = step.described()->type;
  const std::string address = step.name + "__address";
  const auto locate = Accessor::of<char, const void*>([](const char& result) -> const void* { return &result; });
  reinterpret_cast<DataFrameBinding::BookOutput>(type.bound_address)(node, address, locate, step.name);
  const auto tables = std::make_shared<Sums>();
  nominal_ = node.Book<const void*>(FillAction(type, step.instance(), tables), {address});
  auto results = ROOT::RDF::Experimental::VariationsFor(nominal_);
  variations_ = variationsAmong(results.GetKeys());
  varied_ = [results]() mutable {
    std::map<std::string, const Sums*> sums;
    for (const std::string& key : results.GetKeys())
      if (key != "nominal") sums[variationOf(key)] = &results[key];
    return sums;
  };
  *tables = type.sums(step.instance().get(), true); // only now, since VariationsFor copies them for each variation
  for (const SumTable& table : *tables) names_.push_back(table.name);
}

void BookedSums::write(const std::string& path) {
  writeSums(path, "", *nominal_);
  for (const auto& [variation, sums] : varied_()) writeSums(path, "variations/" + variation + "/", *sums);
}

} // namespace lundframe
