// NumPy's files.
#pragma once

#include <knd/array.hpp>
#include <knd/io/npy.hpp>
#include <knd/io/npz.hpp>
