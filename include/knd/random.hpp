// Random numbers.
#pragma once

#include <knd/random/generator.hpp>
