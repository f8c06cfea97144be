// The same step in plain Kokkos, for float and double in Fortran order.
#pragma once

#include <Kokkos_Core.hpp>

namespace by_hand {

template <class Data>
using field = Kokkos::View<Data, Kokkos::LayoutLeft>;

template <class T>
void step_2d(const field<const T**>& u, const field<T**>& next, double rate);

template <class T>
void step_3d(const field<const T***>& u, const field<T***>& next, double rate);

}  // namespace by_hand
