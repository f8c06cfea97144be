// All of knd.
#pragma once

#include <knd/array.hpp>
