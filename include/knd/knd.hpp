// All of knd.
#pragma once

#include <knd/array.hpp>
#include <knd/io.hpp>
#include <knd/linalg.hpp>
#include <knd/nn.hpp>
#include <knd/random.hpp>
#include <knd/record.hpp>
#if KND_HAS_DLPACK
#include <knd/dlpack.hpp>
#endif
#if KND_HAS_FFT
#include <knd/fft.hpp>
#endif
