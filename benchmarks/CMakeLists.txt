cmake_minimum_required(VERSION 3.21)
project(lundframe_benchmarks LANGUAGES CXX)
set(CMAKE_BUILD_TYPE Release)

add_subdirectory(.. lundframe)
find_package(ROOT CONFIG REQUIRED)
find_path(FASTJET_INCLUDE fastjet/contrib/LundGenerator.hh REQUIRED)

foreach(name fastjet fastjettools fastjetplugins fastjetcontribfragile)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND peers ${${name}_LIBRARY})
endforeach()

include_directories(SYSTEM ${FASTJET_INCLUDE})
include_directories(../tests ../src/arrays)
add_compile_options(-Wall -Wextra)

foreach(program chain kernels observables finding)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE lundframe::lundframe ${peers})
  list(APPEND programs ${program}.cpp)
endforeach()
lundframe_list_algorithms(builtIn.cpp)
target_sources(chain PRIVATE ${PROJECT_BINARY_DIR}/builtIn.cpp)
target_compile_options(chain PRIVATE -O2)

# This target only shows the compiler's warnings, and needs no library to be built. It has every algorithm, since with
# ROOT they are otherwise compiled only by the interpreter, which shows few warnings.
add_library(warnings OBJECT EXCLUDE_FROM_ALL ${programs} ${PROJECT_BINARY_DIR}/builtIn.cpp)
set_target_properties(warnings PROPERTIES OPTIMIZE_DEPENDENCIES ON)
set_source_files_properties(${PROJECT_BINARY_DIR}/builtIn.cpp PROPERTIES COMPILE_OPTIONS -Wshadow)
target_compile_options(warnings PRIVATE -O0)
target_link_libraries(warnings PRIVATE lundframe::lundframe)
