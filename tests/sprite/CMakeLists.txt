brasa_add_tests(sprite_tests
    SOURCES drawn_effects_test.cpp layout_test.cpp material_test.cpp renderer_test.cpp rig.cpp sheet_test.cpp text_test.cpp
    LIBRARIES brasa_job brasa_test_support)
target_include_directories(sprite_tests PRIVATE ${PROJECT_SOURCE_DIR})
