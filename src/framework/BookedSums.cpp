#include "lundframe/framework/BookedSums.h"

#include "lundframe/framework/outputFile.h"

#include <ROOT/RDFHelpers.hxx>

namespace lundframe {

/// An RDataFrame action that calls an algorithm's `fill` with the address of its result.
class FillAction : public ROOT::Detail::RDF::RActionImpl<FillAction> {
public:
  using Result_t = Sums;

  FillAction(const AlgorithmType& type, Instance algorithm, std::shared_ptr<Sums> sums, bool nominal)
      : type_(&type), algorithm_(std::move(algorithm)), sums_(std::move(sums)), nominal_(nominal) {}

  FillAction MakeNew(void* result, std::string_view = "") {
    return {*type_, algorithm_, *static_cast<std::shared_ptr<Sums>*>(result), false};
  }

  void Initialize() { *sums_ = type_->sums(algorithm_.get(), nominal_); }
  void InitTask(TTreeReader*, unsigned) {}
  void Exec(unsigned, const void* result) { type_->fill(algorithm_.get(), result, *sums_); }
  void Finalize() {}
  std::shared_ptr<Sums> GetResultPtr() const { return sums_; }
  std::string GetActionName() const { return "FillSums"; }

private:
  const AlgorithmType* type_;
  Instance algorithm_;
  std::shared_ptr<Sums> sums_;
  bool nominal_;
};

BookedSums::BookedSums(const Step& step, RNode node) {
  const AlgorithmType& type = step.described()->type;
  for (const SumTable& table : type.sums(step.instance().get(), true)) names_.push_back(table.name);
  const std::string address = step.name + "__address";
  type.bookAddress(node, address, step.name);
  nominal_ = node.Book<const void*>(FillAction(type, step.instance(), std::make_shared<Sums>(), true), {address});
  varied_ = [results = ROOT::RDF::Experimental::VariationsFor(nominal_)]() mutable {
    std::map<std::string, const Sums*> sums;
    for (const std::string& key : results.GetKeys())
      if (key != "nominal") sums[key.substr(0, key.find(':'))] = &results[key];
    return sums;
  };
}

void BookedSums::write(const std::string& path) {
  writeSums(path, "", *nominal_);
  for (const auto& [variation, sums] : varied_()) writeSums(path, "variations/" + variation + "/", *sums);
}

} // namespace lundframe
