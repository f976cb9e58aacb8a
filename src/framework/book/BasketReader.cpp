#include "lundframe/framework/book/BasketReader.h"

#include "lundframe/framework/book/RootErrors.h"

#include <TBasket.h>
#include <TBranchElement.h>
#include <TLeafC.h>
#include <TStreamerElement.h>
#include <TStreamerInfo.h>
#include <TTree.h>
#include <TVirtualCollectionProxy.h>

namespace lundframe {
namespace {

template <class T> Column emptyOf() { return {static_cast<const T*>(nullptr), 0}; }

/// Returns an empty column of a numeric type. The column is missing for any other type, and for Float16_t and
/// Double32_t.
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

/// The branch of a split collection holds its size as an int.
Column typeOfCounter(TBranch* counter) {
  TClass* stored = nullptr;
  EDataType number = kInt_t;
  if (counter && isPlain(*counter)) counter->GetExpectedType(stored, number);
  return storedType(number);
}

bool lacksOffsets(const TBranch& branch) {
  return branch.GetIOFeatures().Test(ROOT::Experimental::EIOFeatures::kGenerateOffsetMap);
}

int intAt(const TBuffer& buffer, int position) {
  return static_cast<int>(emptyOf<int>().inFile(buffer.Buffer() + position, 1)[0]);
}

[[noreturn]] void refuse(const TBranch& branch) {
  RootErrors::check(); // this throws the cause, if ROOT gave one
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

inline long long BasketCursor::loadCount(long long entry, const Column& type) {
  const auto [buffer, begin, end] = load(entry);
  if (!type || end - begin != type.bytes()) refuse(*branch);
  const double count = type.inFile(buffer.Buffer() + begin, 1)[0];
  // Older ROOT stored an empty array for a negative count. No basket holds 2^31 numbers.
  return count > 0 ? static_cast<long long>(std::min(count, 0x1p31)) : 0;
}

BasketReader::BasketReader(TBranch* branch, TBranch* counter, Storage storage, Column type, int perCount)
    : tree_(*branch->GetTree()), values_(branch), counter_(counter), storage_(storage), type_(type),
      counterType_(typeOfCounter(counter)), perCount_(perCount) {}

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

  auto& element = *static_cast<TBranchElement*>(branch);
  if (element.GetType() == TBranchElement::kClonesMemberNode || element.GetType() == TBranchElement::kSTLMemberNode) {
    if (!element.GetBranchCount() || lacksOffsets(element)) return {};
    if (stored == TRefArray::Class() && element.GetStreamerType() == TVirtualStreamerInfo::kObject)
      return reader(element.GetBranchCount(), Storage::references, emptyOf<unsigned>());
    if (const int type = element.GetStreamerType(); type == kDouble32_t || type == kFloat16_t) {
      const TStreamerInfo* const info = element.GetInfo();
      TStreamerElement* const packing = info ? info->GetElement(element.GetID()) : nullptr;
      if (!packing || packing->GetType() != type) return {};
      auto truncated = reader(element.GetBranchCount(), Storage::truncated, emptyOf<double>());
      truncated->packing_ = packing;
      return truncated;
    }
    return reader(element.GetBranchCount(), Storage::numbers, storedType(element.GetStreamerType()));
  }
  const TVirtualCollectionProxy* const vector = stored ? stored->GetCollectionProxy() : nullptr;
  if (element.GetType() != TBranchElement::kLeafNode || element.GetID() != -1 || !vector) return {};
  return reader(nullptr, Storage::vector, storedType(vector->GetValueClass() ? kOther_t : vector->GetType()));
}

void BasketReader::unpackTruncated(TBuffer& buffer, long long count, int bytes) {
  // A number with a range is an int. One with none is a float, or else an exponent and a mantissa in three bytes.
  const bool isDouble32 = packing_->GetType() == kDouble32_t;
  const bool hasFourBytes = packing_->GetFactor() != 0 || (isDouble32 && static_cast<int>(packing_->GetXmin()) == 0);
  if (count * (hasFourBytes ? 4 : 3) != bytes) refuse(*values_.branch);
  unpacked_.resize(count);
  for (double& value : unpacked_) {
    float half = 0;
    if (isDouble32) buffer.ReadDouble32(&value, packing_);
    else buffer.ReadFloat16(&half, packing_), value = half;
  }
}

void BasketReader::read(InputColumn& column) {
  const long long entry = tree_.GetReadEntry();
  long long count = counter_.branch ? counter_.loadCount(entry, counterType_) : 1;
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
  if (storage_ == Storage::truncated) {
    buffer.SetBufferOffset(begin);
    unpackTruncated(buffer, count, end - begin);
    column.values = unpacked_;
    return;
  }
  if (storage_ == Storage::vector) {
    constexpr int header = 6; // the vector's length in bytes, and a version
    if (end - begin < header + 4) refuse(*values_.branch);
    count = intAt(buffer, begin + header);
    begin += header + 4;
  }
  if (count * perCount_ * type_.bytes() != end - begin) refuse(*values_.branch);
  column.values = type_.inFile(buffer.Buffer() + begin, static_cast<int>(count * perCount_));
}

} // namespace lundframe
