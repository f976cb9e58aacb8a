#include "lundframe/framework/outputFile.h"

#include "lundframe/framework/RootErrors.h"

#include <TFile.h>
#include <TFileMerger.h>
#include <TH1D.h>
#include <TTree.h>
#include <TTreeReader.h>
#include <TTreeReaderArray.h>

namespace lundframe {
namespace {

const int compressionSettings = ROOT::CompressionSettings(outputCompression, outputCompressionLevel);

template <class Write> void updateFile(const std::string& path, Write write) {
  const RootErrors errors;
  TFile file(path.c_str(), "UPDATE", "", compressionSettings);
  if (!file.IsZombie()) write(file);
  file.Close();
  errors.checkWriting();
}

} // namespace

void writeSums(const std::string& path, const Counts& counts, const std::vector<const TH1*>& histograms) {
  updateFile(path, [&](TFile& file) {
    const int bins = static_cast<int>(counts.size());
    TH1D labelled("lundframe_counts", "", bins, 0, bins);
    labelled.SetDirectory(nullptr);
    int bin = 0;
    for (const auto& [name, value] : counts) {
      labelled.GetXaxis()->SetBinLabel(++bin, name.c_str());
      labelled.SetBinContent(bin, value);
    }
    file.WriteTObject(&labelled);
    for (const TH1* histogram : histograms) file.WriteTObject(histogram);
  });
}

void writeRecord(const std::string& path, const std::string& name, std::string text) {
  updateFile(path, [&](TFile& file) {
    TTree tree(name.c_str(), "", 0, &file);
    tree.Branch("text", &text);
    tree.Fill();
    tree.Write();
  });
}

std::vector<std::string> readRecords(TFile& file, const std::string& name) {
  std::vector<std::string> texts;
  TTree* const tree = file.Get<TTree>(name.c_str());
  std::string text, *address = &text;
  if (!tree || tree->SetBranchAddress("text", &address) < 0) return texts;
  for (long long entry = 0; entry < tree->GetEntries() && tree->GetEntry(entry) > 0; ++entry) texts.push_back(text);
  tree->ResetBranchAddresses();
  return texts;
}

std::vector<float> readBranch(const std::string& path, const std::string& branch) {
  TFile file(path.c_str());
  TTreeReader reader("lund", &file);
  TTreeReaderArray<float> array(reader, branch.c_str());
  std::vector<float> values;
  while (reader.Next()) values.insert(values.end(), array.begin(), array.end());
  return values;
}

void mergeFiles(const std::vector<std::string>& pieces, const std::string& path) {
  const RootErrors errors;
  TFileMerger merger(false, false);
  bool merged = merger.OutputFile(path.c_str(), "RECREATE", compressionSettings);
  for (const std::string& piece : pieces) merged = merged && merger.AddFile(piece.c_str(), false);
  merged = merged && merger.Merge();
  errors.checkWriting();
  if (!merged) throw WriteError("ROOT cannot merge its pieces");
}

} // namespace lundframe
