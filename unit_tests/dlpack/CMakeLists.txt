if(KND_HAS_DLPACK)
  knd_add_unit_test(dlpack)
  target_link_libraries(test_dlpack PRIVATE dlpack::dlpack)
endif()
