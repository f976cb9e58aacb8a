#include "lundframe/framework/book/BasketReader.h"

#include "lundframe/framework/book/RootErrors.h"

#include <TBasket.h>
#include <TBranchElement.h>
#include <TLeafC.h>
#include <TTree.h>
#include <TVirtualCollectionProxy.h>

namespace lundframe {
namespace {

template <class T> Column emptyOf() { return {static_cast<const T*>(nullptr), 0}; }

/// An empty column of a type as files store it. It is missing for any other, such as the truncated Float16_t.
Column storedType(int type) {
  switch (type) {
  case kFloat_t:
    return emptyOf<float>();
  case kDouble_t:
    return emptyOf<double>();
  case kChar_t:
    return emptyOf<std::int8_t>();
  case kShort_t:
    return emptyOf<std::int16_t>();
  case kInt_t:
    return emptyOf<std::int32_t>();
  case kLong_t:
  case kLong64_t:
    return emptyOf<std::int64_t>();
  case kBool_t:
  case kUChar_t:
    return emptyOf<std::uint8_t>();
  case kUShort_t:
    return emptyOf<std::uint16_t>();
  case kUInt_t:
    return emptyOf<std::uint32_t>();
  case kULong_t:
  case kULong64_t:
    return emptyOf<std::uint64_t>();
  default:
    return {};
  }
}

bool isPlain(TBranch& branch) {
  return branch.IsA() == TBranch::Class() && branch.GetNleaves() == 1 &&
         branch.GetListOfLeaves()->First()->IsA() != TLeafC::Class();
}

bool lacksOffsets(const TBranch& branch) {
  return branch.GetIOFeatures().Test(ROOT::Experimental::EIOFeatures::kGenerateOffsetMap);
}

int intAt(const TBuffer& buffer, int position) {
  return static_cast<int>(emptyOf<int>().inFile(buffer.Buffer() + position, 1)[0]);
}

[[noreturn]] void refuse(const TBranch& branch) {
  RootErrors::check(); // the cause, where ROOT gave one
  throw ReadError("the branch " + std::string(branch.GetName()) + " is damaged or too short");
}

} // namespace

BasketCursor::BasketCursor(TBranch* read) : branch(read) {
  if (branch) branch->GetTree()->AddBranchToCache(branch);
}

void BasketCursor::loadBasket(long long entry) {
  const Long64_t* const starts = branch->GetBasketEntry();
  const Long64_t* const start = std::upper_bound(starts + 1, starts + branch->GetWriteBasket() + 1, entry) - 1;
  const int number = static_cast<int>(start - starts);
  TBasket* const basket = entry < branch->GetEntryNumber() ? branch->GetBasket(number) : nullptr;
  buffer_ = basket ? basket->GetBufferRef() : nullptr, first_ = *start;
  if (!buffer_ || entry < first_ || entry - first_ >= basket->GetNevBuf()) refuse(*branch);
  if (!buffer_->IsReading()) basket->SetReadMode();

  const int entries = basket->GetNevBuf(), size = basket->GetNevBufSize(), last = basket->GetLast();
  bounds_.clear();
  if (const int* const offsets = basket->GetEntryOffset()) {
    // A basket in a record of its own ends with its offsets, of which ROOT has read as many as it says there.
    const bool ownRecord = branch->GetBasketSeek(number) != 0;
    if (ownRecord && (last < 0 || last > buffer_->BufferSize() - 4 || intAt(*buffer_, last) < entries)) refuse(*branch);
    bounds_.assign(offsets, offsets + entries);
    bounds_.push_back(last);
  } else {
    if (size <= 0 || entries > buffer_->BufferSize() / size) refuse(*branch);
    for (int row = 0; row <= entries; ++row) bounds_.push_back(basket->GetKeylen() + row * size);
  }
  if (bounds_.front() < 0 || !std::is_sorted(bounds_.begin(), bounds_.end()) || bounds_.back() > buffer_->BufferSize())
    refuse(*branch);
}

inline BasketCursor::Bytes BasketCursor::load(long long entry) {
  if (static_cast<std::size_t>(entry - first_) >= bounds_.size() - 1) loadBasket(entry);
  return {*buffer_, bounds_[entry - first_], bounds_[entry - first_ + 1]};
}

inline int BasketCursor::loadCount(long long entry) {
  const auto [buffer, begin, end] = load(entry);
  unsigned count = 0;
  for (int i = begin; i < end; ++i) count = count << 8 | static_cast<unsigned char>(buffer.Buffer()[i]);
  return std::max(static_cast<int>(count), 0); // older ROOT stored an empty array for a negative count
}

BasketReader::BasketReader(TBranch* branch, TBranch* counter, Storage storage, Column type, int perCount)
    : tree_(*branch->GetTree()), values_(branch), counter_(counter), storage_(storage), type_(type),
      perCount_(perCount) {}

std::unique_ptr<BasketReader> BasketReader::of(TTree& tree, const std::string& column) {
  TBranch* const branch = tree.GetBranch(column.c_str());
  if (!branch || branch->GetTree() != &tree || !branch->GetListOfBranches()->IsEmpty()) return {};
  const auto reader = [&](TBranch* counter, Storage storage, Column type, int perCount = 1) {
    return std::unique_ptr<BasketReader>(type ? new BasketReader(branch, counter, storage, type, perCount) : nullptr);
  };

  TClass* stored = nullptr;
  EDataType number = kOther_t;
  if (branch->GetExpectedType(stored, number) != 0) return {};
  if (isPlain(*branch)) {
    const auto& leaf = *static_cast<TLeaf*>(branch->GetListOfLeaves()->First());
    TBranch* const counter = leaf.GetLeafCount() ? leaf.GetLeafCount()->GetBranch() : nullptr;
    if (counter && lacksOffsets(*branch))
      throw ReadError("the branch " + column + " was written with the experimental feature kGenerateOffsetMap, " +
                      "with which ROOT gives the numbers of other entries; write it without");
    if (counter && !isPlain(*counter)) return {};
    return reader(counter, Storage::numbers, storedType(number), leaf.GetLenStatic());
  }
  if (branch->IsA() != TBranchElement::Class()) return {};

  const auto& element = *static_cast<TBranchElement*>(branch);
  if (element.GetType() == TBranchElement::kClonesMemberNode || element.GetType() == TBranchElement::kSTLMemberNode) {
    if (!element.GetBranchCount() || lacksOffsets(element)) return {};
    if (stored == TRefArray::Class() && element.GetStreamerType() == TVirtualStreamerInfo::kObject)
      return reader(element.GetBranchCount(), Storage::references, emptyOf<unsigned>());
    return reader(element.GetBranchCount(), Storage::numbers, storedType(element.GetStreamerType()));
  }
  const TVirtualCollectionProxy* const vector = stored ? stored->GetCollectionProxy() : nullptr;
  if (element.GetType() != TBranchElement::kLeafNode || element.GetID() != -1 || !vector) return {};
  return reader(nullptr, Storage::vector, storedType(vector->GetValueClass() ? kOther_t : vector->GetType()));
}

void BasketReader::read(InputColumn& column) {
  const long long entry = tree_.GetReadEntry();
  long long count = counter_.branch ? counter_.loadCount(entry) : 1;
  auto [buffer, begin, end] = values_.load(entry);
  if (storage_ == Storage::references) {
    column.clear();
    for (buffer.SetBufferOffset(begin); count > 0 && buffer.Length() < end; --count) {
      references_.Streamer(buffer);
      column.append(references_);
    }
    if (count != 0 || buffer.Length() != end) refuse(*values_.branch);
    return;
  }
  if (storage_ == Storage::vector) {
    constexpr int header = 6; // its length in bytes, and a version
    if (end - begin < header + 4) refuse(*values_.branch);
    count = intAt(buffer, begin + header);
    begin += header + 4;
  }
  if (count * perCount_ * type_.bytes() != end - begin) refuse(*values_.branch);
  column.values = type_.inFile(buffer.Buffer() + begin, static_cast<int>(count * perCount_));
}

} // namespace lundframe
