#include <knd/linalg/kernels.hpp>

namespace knd::detail::linalg {

KND_PRODUCT_KERNELS(template, host)
KND_PRODUCT_KERNELS(template, device)

}  // namespace knd::detail::linalg
