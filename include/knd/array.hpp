// Arrays, expressions and reductions.
#pragma once

#include <knd/array/array.hpp>
#include <knd/array/asarray.hpp>
#include <knd/array/print.hpp>
#include <knd/config.hpp>
#include <knd/expr/functions.hpp>
#include <knd/expr/operators.hpp>
#include <knd/ops/comparison.hpp>
#include <knd/ops/copy.hpp>
#include <knd/ops/creation.hpp>
#include <knd/ops/fuse.hpp>
#include <knd/ops/grids.hpp>
#include <knd/ops/joining.hpp>
#include <knd/ops/matrices.hpp>
#include <knd/ops/members.hpp>
#include <knd/ops/memory.hpp>
#include <knd/ops/nonzero.hpp>
#include <knd/ops/quantiles.hpp>
#include <knd/ops/reductions.hpp>
#include <knd/ops/reshape.hpp>
#include <knd/ops/searching.hpp>
#include <knd/ops/sorting.hpp>
#include <knd/ops/truth.hpp>
