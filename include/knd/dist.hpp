// Arrays distributed over MPI ranks. Link knd::dist.
#pragma once

#include <knd/array.hpp>
#include <knd/dist/array.hpp>
#include <knd/dist/creation.hpp>
#include <knd/dist/io.hpp>
#include <knd/dist/moving.hpp>
#include <knd/dist/random.hpp>
#include <knd/dist/reductions.hpp>
#include <knd/dist/roll.hpp>
#if KND_HAS_FFT
#include <knd/dist/fft.hpp>
#include <knd/fft.hpp>
#endif
