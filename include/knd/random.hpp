// Random numbers.
#pragma once

#include <knd/array.hpp>
#include <knd/random/generator.hpp>
