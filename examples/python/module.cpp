// The extension module _stencil: knd functions from DLPack capsules to DLPack capsules.
#include <Python.h>
#include <dlpack/dlpack.h>

#include <knd/array.hpp>
#include <knd/dlpack.hpp>

namespace {

using knd::_, knd::slice;

template <class Array>
auto laplacian_of(const Array& u) {
  const auto in = slice(1, -1), lo = slice(_, -2), hi = slice(2, _);
  return u(hi, in) + u(lo, in) + u(in, hi) + u(in, lo) - 4 * u(in, in);
}

struct laplacian {
  template <class T, class Space>
  static knd::dlpack_ptr run(knd::dlpack_ptr tensor) {
    return knd::to_dlpack(laplacian_of(knd::from_dlpack<const T, Space>(std::move(tensor))));
  }
};

struct diffuse {
  template <class T, class Space>
  static knd::dlpack_ptr run(knd::dlpack_ptr tensor) {
    const auto u = knd::from_dlpack<T, Space>(std::move(tensor));
    const auto interior = u(slice(1, -1), slice(1, -1));
    interior.assign(interior + 0.125 * laplacian_of(u));
    return knd::to_dlpack(interior);
  }
};

// The rest is the same for any function.

constexpr const char* unused_capsule = "dltensor_versioned";

// A consumer renames the capsule when it takes the tensor.
void delete_if_unused(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, unused_capsule) == 0) return;
  const knd::dlpack_ptr tensor(
      static_cast<DLManagedTensorVersioned*>(PyCapsule_GetPointer(capsule, unused_capsule)));
}

// from_dlpack refuses every type and device that this choice does not fit.
template <class Function>
knd::dlpack_ptr dispatch(knd::dlpack_ptr tensor) {
  const bool single = tensor->dl_tensor.dtype.bits == 32;
  if (tensor->dl_tensor.device.device_type == kDLCPU) {
    return single ? Function::template run<float, knd::host>(std::move(tensor))
                  : Function::template run<double, knd::host>(std::move(tensor));
  }
  return single ? Function::template run<float, knd::device>(std::move(tensor))
                : Function::template run<double, knd::device>(std::move(tensor));
}

template <class Function>
PyObject* call(PyObject*, PyObject* capsule) {
  void* const given = PyCapsule_GetPointer(capsule, unused_capsule);
  if (given == nullptr || PyCapsule_SetName(capsule, "used_dltensor_versioned") != 0) {
    return nullptr;
  }
  try {
    knd::dlpack_ptr result =
        dispatch<Function>(knd::dlpack_ptr(static_cast<DLManagedTensorVersioned*>(given)));
    PyObject* const returned = PyCapsule_New(result.get(), unused_capsule, delete_if_unused);
    if (returned != nullptr) static_cast<void>(result.release());
    return returned;
  } catch (const knd::error& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

PyObject* stream(PyObject*, PyObject*) {
  const auto number = knd::dlpack_stream();
  return number ? PyLong_FromSsize_t(*number) : Py_NewRef(Py_None);
}

PyMethodDef methods[] = {{"laplacian", call<laplacian>, METH_O, nullptr},
                         {"diffuse", call<diffuse>, METH_O, nullptr},
                         {"stream", stream, METH_NOARGS, nullptr},
                         {}};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_stencil", nullptr, -1, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace

PyMODINIT_FUNC PyInit__stencil() {
  if (!Kokkos::is_initialized()) {
    Kokkos::initialize();
    Py_AtExit(Kokkos::finalize);  // runs after Python has dropped its arrays
  }
  return PyModule_Create(&definition);
}
