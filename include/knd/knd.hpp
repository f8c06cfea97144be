// All of knd.
#pragma once

#include <knd/array.hpp>
#include <knd/io.hpp>
#include <knd/random.hpp>
