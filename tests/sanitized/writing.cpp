#include "writing.h"

#include "fuzzing.h"
#include "lundframe/framework/book/TreeWriter.h"

#include <ROOT/RVec.hxx>
#include <TFile.h>
#include <TTree.h>

namespace lundframe {

void checkTreeWriter(long seed) {
  // Most arrays are empty or short, and a few are larger than any basket.
  Random random(seed);
  std::vector<std::size_t> sizes(3000);
  for (std::size_t& size : sizes) size = random.oneOf({0, 0, 1, 40});
  for (std::size_t entry = random.below(100); entry < sizes.size(); entry += 100) sizes[entry] = 80000;

  TreeWriter writer("written.root", "tree");
  BranchWriter &flags = writer.addBranch("flag", typeid(bool)), &numbers = writer.addBranch("number", typeid(short));
  BranchWriter& arrays = writer.addBranch("array", typeid(ROOT::RVecD));
  short number = 0;
  for (const std::size_t size : sizes) {
    const bool isEmpty = size == 0;
    const std::vector<double> array(size, ++number);
    flags.addNumber(&isEmpty), numbers.addNumber(&number), arrays.addArray(array.data(), size);
    writer.endEntry();
  }
  writer.close();

  bool isEmpty = false;
  ROOT::RVecD array, *address = &array;
  TFile file("written.root");
  TTree& tree = *file.Get<TTree>("tree");
  tree.SetBranchAddress("flag", &isEmpty), tree.SetBranchAddress("number", &number);
  tree.SetBranchAddress("array", &address);
  require(tree.GetEntries() == 3000, "entries were not written");
  require(tree.GetAutoFlush() > 0 && tree.GetAutoFlush() < 3000, "the tree has only one cluster");
  for (int entry = 0; entry < 3000; ++entry) {
    tree.GetEntry(entry);
    require(number == entry + 1 && array.size() == sizes[entry] && isEmpty == array.empty() &&
                (isEmpty || (array.front() == number && array.back() == number)),
            "an entry is not as it was written");
  }
}

} // namespace lundframe
