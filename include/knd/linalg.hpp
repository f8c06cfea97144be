// Products of vectors, matrices and tensors.
#pragma once

#include <knd/array.hpp>
#include <knd/linalg/einsum.hpp>
#include <knd/linalg/in_place.hpp>
#include <knd/linalg/products.hpp>
