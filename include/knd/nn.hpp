// The operations of neural networks, and filters.
#pragma once

#include <knd/array.hpp>
#include <knd/nn/conv2d.hpp>
#include <knd/nn/convolve.hpp>
#include <knd/nn/patches.hpp>
#include <knd/nn/pool.hpp>
#include <knd/nn/softmax.hpp>
