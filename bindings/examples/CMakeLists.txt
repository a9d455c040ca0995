# Builds the static library with Cargo, and links a C and a C++ program to it.
#
#   cmake -S bindings/examples -B target/examples
#   cmake --build target/examples

cmake_minimum_required(VERSION 3.20)
project(throng_examples LANGUAGES C CXX)

set(THRONG_ROOT "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "A checkout of Throng")
set(THRONG_LIBRARY "" CACHE FILEPATH "A static library that is built already; or empty, to build one")

add_library(throng::throng STATIC IMPORTED)
if(NOT THRONG_LIBRARY)
    set(THRONG_LIBRARY
        "${THRONG_ROOT}/target/release/${CMAKE_STATIC_LIBRARY_PREFIX}throng_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
    add_custom_target(throng_cargo
        COMMAND cargo build --release -p throng-c --target-dir target
        WORKING_DIRECTORY "${THRONG_ROOT}"
        BYPRODUCTS "${THRONG_LIBRARY}"
        USES_TERMINAL)
    add_dependencies(throng::throng throng_cargo)
endif()
set_target_properties(throng::throng PROPERTIES IMPORTED_LOCATION "${THRONG_LIBRARY}")
target_include_directories(throng::throng INTERFACE "${THRONG_ROOT}/bindings/c/include")

# What Rust's standard library needs on Linux. For another system, see the list that this prints:
#   cargo rustc --release -p throng-c --crate-type staticlib -- --print native-static-libs
set(THRONG_SYSTEM_LIBRARIES "pthread;dl;m" CACHE STRING "The system libraries that Throng needs")
target_link_libraries(throng::throng INTERFACE ${THRONG_SYSTEM_LIBRARIES})

add_executable(mall mall.c)
target_compile_features(mall PRIVATE c_std_99)
target_link_libraries(mall PRIVATE throng::throng)

add_executable(ramp ramp.cpp)
target_compile_features(ramp PRIVATE cxx_std_17)
target_link_libraries(ramp PRIVATE throng::throng)
