// Fourier transforms.
#pragma once

#include <knd/config.hpp>

#if !KND_HAS_FFT
#error "knd: this build has no knd::fft; configure it with KND_ENABLE_FFT and FFTW"
#endif

#include <knd/array.hpp>
#include <knd/fft/frequencies.hpp>
#include <knd/fft/transforms.hpp>
