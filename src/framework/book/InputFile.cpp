#include "lundframe/framework/book/InputFile.h"

#include "lundframe/framework/book/RootErrors.h"

#include <ROOT/RNTupleReader.hxx>
#include <TFile.h>
#include <TKey.h>
#include <TTree.h>

namespace lundframe {
namespace {

void findDatasets(TDirectory& directory, const std::string& prefix, std::vector<std::string>& names) {
  for (const TObject* object : *directory.GetListOfKeys()) {
    const std::string type = static_cast<const TKey*>(object)->GetClassName(), name = prefix + object->GetName();
    if (std::find(names.begin(), names.end(), name) != names.end()) continue; // an earlier cycle
    if (type == "TTree" || type == "TNtuple" || type == "ROOT::RNTuple") names.push_back(name);
    else if (TDirectory* inner = type == "TDirectoryFile" ? directory.GetDirectory(object->GetName()) : nullptr)
      findDatasets(*inner, name + "/", names);
  }
}

} // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  const RootErrors errors;
  const TDirectory::TContext keepCurrentDirectory;
  file_.reset(TFile::Open(path_.c_str(), "READ_WITHOUT_GLOBALREGISTRATION"));
  errors.check();
  if (!file_ || file_->IsZombie()) throw ReadError("ROOT cannot open it");
  if (file_->TestBit(TFile::kRecovered)) throw ReadError("it was not closed properly, so entries may be missing");
}

InputFile::~InputFile() = default;

std::string InputFile::uuid() const { return file_->GetUUID().AsString(); }

std::vector<std::string> InputFile::datasets() const {
  std::vector<std::string> names;
  findDatasets(*file_, "", names);
  return names;
}

TTree* InputFile::tree(const std::string& dataset) const {
  const RootErrors errors; // which also keeps ROOT from warning of each class that it has no dictionary for
  TTree* const found = file_->Get<TTree>(dataset.c_str());
  errors.check();
  return found;
}

long long InputFile::entries(const std::string& dataset) const {
  const TTree* const found = tree(dataset);
  return found ? found->GetEntries() : static_cast<long long>(ROOT::RNTupleReader::Open(dataset, path_)->GetNEntries());
}

std::vector<std::string> InputFile::columns(const std::string& dataset) const {
  RNode node = frame(dataset);
  std::vector<std::string> names = node.GetColumnNames();
  // RDataFrame lists the branches of a stored friend only with the friend's name, but reads them without it too.
  const TTree* const found = tree(dataset);
  if (!found || !found->GetListOfFriends()) return names;
  for (const TObject* const element : *found->GetListOfFriends()) {
    const std::string prefix = element->GetName() + std::string(".");
    for (const std::string& name : node.GetColumnNames())
      if (name.rfind(prefix, 0) == 0 && node.HasColumn(name.substr(prefix.size())))
        names.push_back(name.substr(prefix.size()));
  }
  return names;
}

RNode InputFile::frame(const std::string& dataset) const {
  TTree* const found = tree(dataset);
  const RootErrors silenced;
  return found ? ROOT::RDataFrame(*found) : ROOT::RDataFrame(dataset, path_);
}

} // namespace lundframe
