if(KND_HAS_FFT)
  knd_add_unit_test(fft)
endif()
