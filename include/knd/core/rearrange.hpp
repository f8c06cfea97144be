// Views with the axes added, dropped, moved or cut. None touches the elements.
#pragma once

#include <knd/core/heap.hpp>
#include <knd/core/list.hpp>
#include <knd/core/strided.hpp>

namespace knd::detail {

/// `count` positions of one axis from `first` on, all of which must exist.
strided narrowed(strided a, int axis, index_t first, index_t count);

strided squeezed(const strided& a, const axes& dropped);
strided expanded(const strided& a, const axes& added);
strided with_axes_moved(const strided& a, const axes& source, const axes& destination);
strided with_axes_swapped(const strided& a, index_t first, index_t second, const char* operation);
strided flipped(const strided& a, const axes& over);
strided diagonal_of(const strided& a, index_t offset, index_t first, index_t second);
strided windows_of(const strided& a, const shape& window, const axes& over);

heap_vector<strided> split_at(const strided& a, const list& positions, index_t axis);
/// Unless `equal`, the first parts may be one longer than the last.
heap_vector<strided> split_into(const strided& a, index_t sections, index_t axis, bool equal);
heap_vector<strided> unstacked(const strided& a, index_t axis);

}  // namespace knd::detail
