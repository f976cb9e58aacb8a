// Runs jobs on the file of writeJets.C, and then fuzzes the reader's links, its baskets, and the files that
// algorithms read.
//
//     files FIRST_SEED ROUNDS     in a folder that has jets.root

#include "arrays.h"
#include "chain.h"
#include "damage.h"
#include "foreign.h"
#include "links.h"
#include "lundframe/algorithms/JetVariation.h"
#include "lundframe/algorithms/LikelihoodTrainer.h"
#include "lundframe/algorithms/LundDensity.h"
#include "lundframe/algorithms/LundResponse.h"
#include "lundframe/algorithms/WeightVariation.h"
#include "lundframe/framework/book/EventLoop.h"
#include "lundframe/framework/book/outputFile.h"
#include "namedFiles.h"
#include "writing.h"

#include <TFile.h>
#include <TFileMerger.h>
#include <TH1D.h>
#include <TLeaf.h>
#include <TTree.h>

using namespace lundframe;

namespace {

constexpr int entries = 40, storedJets = 39;

/// Each way of storing: how the names of its branches start, and the reader's properties.
const std::pair<std::vector<std::string>, std::string> storages[] = {
    {{"array"}, "pt=array_pt eta=array_eta phi=array_phi pdg_id=array_id counts=array_counts"},
    {{"vector"}, "pt=vector_pt eta=vector_eta phi=vector_phi pdg_id=vector_id jet_index=vector_jet"},
    {{"Track", "Cluster"},
     "pt=Track.pt eta=Track.eta phi=Track.phi pdg_id=Track.id unique_id=Track.fUniqueID references=Cluster.tracks"},
    {{"objects"}, "pt=objects.pt eta=objects.angles.eta phi=objects.angles.phi pdg_id=objects.id counts=array_counts"},
    {{"Cluster.pt", "Cluster.eta", "Cluster.phi"}, "pt=Cluster.pt eta=Cluster.eta phi=Cluster.phi pdg_id=Cluster.id"}};

/// Returns the number of jets read.
double runJob(const Chain& chain, const char* input, const char* output, bool writesTree, long long begin = 0) {
  std::remove(output);
  EventLoop loop(Dataset(InputFile(input), {"Events"}), begin, entries);
  loop.start(0, 0, {"event"});
  loop.weigh({"weight"}, {}, false);
  std::vector<std::string> branches;
  for (const Step& step : chain.steps) {
    loop.add(step);
    if (writesTree) branches.insert(branches.end(), step.branches.begin(), step.branches.end());
  }
  if (writesTree) loop.copy(branches.emplace_back("Copy"), "Track.pt");
  long long progress = 0;
  loop.run(output, branches, false, reinterpret_cast<std::uintptr_t>(&progress));
  for (const Step& step : chain.steps)
    for (int i = 0; i < static_cast<int>(step.described()->records.size()); ++i)
      writeRecord(output, step.described()->records[i].name, step.record(i));
  return loop.count("Jet.jets");
}

void checkJobs() {
  std::vector<float> first;
  for (const auto& storage : storages) {
    Chain chain;
    const Step& jets = chain.add<JetReader>("Jet", {}, storage.second);
    const Step& truth = chain.add<LundDeclusterer>("Truth", {jets}, "planes=secondary");
    chain.add<JetVariation>("Lossy", {jets, "Input_seed"}, "tracking_efficiency=0.8 angular_smearing=0.01");
    chain.add<WeightVariation>("Heavy", {"Input_weight", "event"});
    chain.addAnalysis(jets);
    chain.add<LundDensity>("Density", {"Lund", "Input_weight", "Input_seed"}, "replicas=3 edges=-3,0,7");
    chain.add<LundResponse>("Response", {"Lund", truth, "Input_weight", "Input_seed"},
                            "replicas=3 edges=-3,0,7 plane=secondary folder=secondary");
    require(runJob(chain, "jets.root", "out.root", true) == storedJets, "jets were lost");
    const std::vector<float> scores = readBranch("out.root", "WTag_score");
    if (first.empty()) first = scores;
    require(scores.size() > storedJets / 2 && scores == first, "the scores depend on how the jets are stored");
  }
}

void fuzzBaskets(long first, long rounds) {
  TFile file("jets.root");
  const std::vector<ByteRange> tree{recordOf(file, "Events")};
  for (const auto& [prefixes, settings] : storages) {
    std::vector<ByteRange> baskets;
    for (TObject* leaf : *file.Get<TTree>("Events")->GetListOfLeaves())
      for (const std::string& prefix : prefixes)
        if (TBranch& branch = *static_cast<TLeaf*>(leaf)->GetBranch();
            std::string(branch.GetName()).rfind(prefix, 0) == 0)
          appendBaskets(branch, baskets);
    Chain chain;
    chain.add<JetReader>("Jet", {}, settings);
    fuzz(prefixes[0].c_str(), first, rounds, [&](Random& random) {
      damage("jets.root", random.below(5) ? baskets : tree, random);
      return isolated([&] { runJob(chain, "damaged.root", "out.root", false, random.oneOf({0, 0, 17})); });
    });
  }
}

/// Writes a small model, uncompressed.
void train(const char* path) {
  for (const std::string sample : {"signal", "background"}) {
    Chain chain;
    const Step& lund = chain.add<LundDeclusterer>("Lund", {chain.add<JetReader>("Jet", {}, storages[0].second)});
    chain.add<LikelihoodTrainer>(
        "Trainer", {lund, "Input_weight"},
        "pt_edges=0,5000 mass_step=2 z_step=2 plane_step=4 angle_step=4 secondary=true sample=" + sample);
    runJob(chain, "jets.root", sample.c_str(), false, sample.size());
  }
  mergeFiles({"signal", "background"}, "out.root");
  TFileMerger copy(false, false);
  require(copy.OutputFile(path, "RECREATE", 0) && copy.AddFile("out.root", false) && copy.Merge(), "no model");
}

/// Writes a whole ROOT file to damaged.root, in which the model's description or sums are odd.
void falsify(std::string header, const TH1D& stored, Random& random) {
  const int cells = stored.GetNbinsX();
  SumTable sums(likelihoodFile::sumsName, cells, 0, SumTable::Storage::with_squares);
  for (int cell = 0; cell < cells; ++cell) sums.add(cell, stored.GetBinContent(cell + 1));
  if (random.below(2)) {
    const std::size_t begin = header.find_first_of(" \n", random.below(header.rfind('\n'))) + 1;
    header.replace(begin, header.find_first_of(" \n", begin) - begin, toText(random.oddNumber(1)));
  } else {
    for (int changes = random.oneOf({1, 30}); changes > 0; --changes)
      (random.below(2) ? sums.weights : sums.squares)[random.below(random.oneOf({30, cells}))] = random.oddNumber(1);
  }
  std::remove("damaged.root");
  writeSums("damaged.root", "", {sums});
  writeRecord("damaged.root", likelihoodFile::headerName, header);
}

void fuzzModels(long first, long rounds) {
  train("model.root");
  TFile file("model.root");
  const std::string header = readRecords(file, likelihoodFile::headerName).front();
  const TH1D& sums = *file.Get<TH1D>(likelihoodFile::sumsName);
  TBranch& text = *file.Get<TTree>(likelihoodFile::headerName)->GetBranch("text");
  const ByteRange histogram = recordOf(file, likelihoodFile::sumsName);
  const std::vector<ByteRange> records{histogram,
                                       {histogram.begin, 700},
                                       recordOf(file, likelihoodFile::headerName),
                                       {text.GetBasketSeek(0), text.GetBasketBytes()[0]}};
  fuzz("model", first, rounds, [&](Random& random) {
    if (random.below(2)) damage("model.root", records, random);
    else falsify(header, sums, random);
    return isolated([] {
      Chain chain;
      const Step& lund = chain.add<LundDeclusterer>("Lund", {chain.add<JetReader>("Jet", {}, storages[0].second)});
      chain.add<LikelihoodTagger>("Tag", {lund}, "model=damaged.root extrapolate=true");
      runJob(chain, "jets.root", "out.root", true);
      requireFinite(readBranch("out.root", "Tag_score"), "a score is not finite");
    });
  });
}

} // namespace

int main(int count, char** arguments) {
  require(count == 3, "usage: files FIRST_SEED ROUNDS");
  const long first = std::atol(arguments[1]), rounds = std::atol(arguments[2]);
  std::setbuf(stdout, nullptr);

  checkJobs();
  checkForeignTable(first);
  checkTreeWriter(first);
  checkArrayChain(first);
  long whole = 0;
  for (long seed = first; seed < first + 30 * rounds; ++seed) whole += checkLinks(seed);
  std::printf("links: %ld entries, of which %ld were whole\n", 30 * rounds, whole);
  require(whole > 5 * rounds, "too few entries were whole");
  fuzzBaskets(first, rounds);
  fuzzModels(first, rounds);
  fuzzBackgroundFiles(first, rounds / 2);
  fuzzRatioFiles(first, rounds / 2);
  fuzzTexts(first, 10 * rounds);
}
