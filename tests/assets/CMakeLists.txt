# The tools' code is static, so this takes the library's objects. tests/package runs the shared library itself.
brasa_add_tests(assets_tests
    SOURCES assets_test.cpp
    LIBRARIES brasa_assets_objects brasa_test_support brasa_test_vdb)
