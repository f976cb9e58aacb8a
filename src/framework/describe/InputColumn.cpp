#include "lundframe/framework/describe/InputColumn.h"

namespace lundframe {

Buffer<Column> valuesOfList(const InputColumn& last) {
  std::size_t size = 0;
  for (const InputColumn* member = &last; member; member = member->previous) size += static_cast<bool>(member->values);
  Buffer<Column> values(size);
  for (const InputColumn* member = &last; member; member = member->previous)
    if (member->values) values[--size] = member->values;
  return values;
}

} // namespace lundframe
