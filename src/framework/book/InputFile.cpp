#include "lundframe/framework/book/InputFile.h"

#include "lundframe/framework/book/RootErrors.h"

#include <TFile.h>
#include <TKey.h>
#include <TTree.h>
#include <TTreeFormula.h>

#include <algorithm>

namespace lundframe {
namespace {

bool holdsTree(const TKey& key) {
  const std::string_view type = key.GetClassName();
  return type == "TTree" || type == "TNtuple";
}

const TKey* keyOf(TFile& file, const std::string& path) {
  const std::size_t name = path.rfind('/') + 1;
  const TDirectory* const folder = name > 0 ? file.GetDirectory(path.substr(0, name - 1).c_str()) : &file;
  return folder ? folder->GetKey(path.c_str() + name) : nullptr;
}

void findDatasets(TDirectory& directory, const std::string& prefix, std::vector<std::string>& names) {
  for (const TObject* object : *directory.GetListOfKeys()) {
    const TKey& key = *static_cast<const TKey*>(object);
    const std::string type = key.GetClassName(), name = prefix + object->GetName();
    if (std::find(names.begin(), names.end(), name) != names.end()) continue; // an earlier cycle
    if (holdsTree(key) || type == "ROOT::RNTuple") names.push_back(name);
    else if (TDirectory* inner = type == "TDirectoryFile" ? directory.GetDirectory(object->GetName()) : nullptr)
      findDatasets(*inner, name + "/", names);
  }
}

} // namespace

InputFile::InputFile(const std::string& path) : path_(path) {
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
  if (const TKey* const key = found ? nullptr : keyOf(*file_, dataset); key && holdsTree(*key))
    throw ReadError("its tree \"" + dataset + "\" is corrupt");
  return found;
}

std::vector<std::string> InputFile::firstEntry(const std::string& dataset, const std::string& expression) const {
  TTree* const found = tree(dataset);
  const RootErrors silenced;
  if (!found || found->LoadTree(0) < 0) return {};
  TTreeFormula formula("", expression.c_str(), found);
  std::vector<std::string> texts;
  for (int i = 0, size = formula.GetNdim() > 0 ? formula.GetNdata() : 0; i < size; ++i) {
    const char* const text = formula.IsString() ? formula.EvalStringInstance(i) : nullptr;
    texts.push_back(text ? text : std::to_string(formula.EvalInstance64(i)));
  }
  return texts;
}

} // namespace lundframe
