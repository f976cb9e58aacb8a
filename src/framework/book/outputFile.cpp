#include "lundframe/framework/book/outputFile.h"

#include "lundframe/framework/book/RootErrors.h"

#include <TFile.h>
#include <TFileMerger.h>
#include <TH1D.h>
#include <TH2D.h>
#include <TTree.h>
#include <TTreeReader.h>
#include <TTreeReaderArray.h>

namespace lundframe {
namespace {

template <class Write> void updateFile(const std::string& path, Write write) {
  const RootErrors errors;
  TFile file(path.c_str(), "UPDATE", "", outputCompressionSettings);
  if (!file.IsZombie()) write(file);
  file.Close();
  errors.checkWriting();
}

void writeDense(const SumTable& table, const char* name, TDirectory& folder) {
  const TDirectory::TContext ownedByNoFile(nullptr);
  std::unique_ptr<TH1> histogram;
  if (table.rows == 0) histogram = std::make_unique<TH1D>(name, "", table.columns, -0.5, table.columns - 0.5);
  else
    histogram =
        std::make_unique<TH2D>(name, "", table.columns, -0.5, table.columns - 0.5, table.rows, -0.5, table.rows - 0.5);
  if (!table.squares.empty()) histogram->Sumw2();
  for (int row = 0; row < std::max(table.rows, 1); ++row) {
    const std::size_t from = std::size_t{1} * row * table.columns, to = histogram->GetBin(1, row + 1);
    std::copy_n(&table.weights[from], table.columns, dynamic_cast<TArrayD&>(*histogram).GetArray() + to);
    if (!table.squares.empty())
      std::copy_n(&table.squares[from], table.columns, histogram->GetSumw2()->GetArray() + to);
  }
  histogram->ResetStats();
  folder.WriteTObject(histogram.get());
}

void writeSparse(const SumTable& table, const char* name, TDirectory& folder) {
  const TDirectory::TContext inFolder(&folder);
  TTree tree(name, "", 0, &folder);
  int row = 0;
  std::vector<double> sums(table.columns);
  tree.Branch("row", &row);
  tree.Branch("sums", sums.data(), ("sums[" + std::to_string(table.columns) + "]/D").c_str(), 1 << 20);
  for (std::size_t position = 0; position < table.used_rows.size(); ++position) {
    row = table.used_rows[position];
    std::copy_n(&table.weights[position * table.columns], table.columns, sums.data());
    tree.Fill();
  }
  tree.Write();
}

} // namespace

void writeSums(const std::string& path, const std::string& prefix, const Sums& sums) {
  updateFile(path, [&](TFile& file) {
    for (const SumTable& table : sums) {
      if (table.columns == 0) continue;
      const std::string full = prefix + table.name;
      const std::size_t slash = full.rfind('/');
      const std::string folder = slash == full.npos ? "" : full.substr(0, slash), name = full.substr(slash + 1);
      if (!file.GetDirectory(folder.c_str())) file.mkdir(folder.c_str(), "", true);
      (table.storage == SumTable::Storage::sparse_rows ? writeSparse : writeDense)(table, name.c_str(),
                                                                                   *file.GetDirectory(folder.c_str()));
    }
  });
}

void writeCounts(const std::string& path, const Counts& counts) {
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
  });
}

void writeRecord(const std::string& path, const std::string& name, const std::string& text) {
  updateFile(path, [&](TFile& file) {
    TTree tree(name.c_str(), "", 0, &file);
    std::string stored = text;
    tree.Branch("text", &stored);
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
  bool merged = merger.OutputFile(path.c_str(), "RECREATE", outputCompressionSettings);
  for (const std::string& piece : pieces) merged = merged && merger.AddFile(piece.c_str(), false);
  merged = merged && merger.Merge();
  errors.checkWriting();
  if (!merged) throw WriteError("ROOT cannot merge its pieces");
}

} // namespace lundframe
