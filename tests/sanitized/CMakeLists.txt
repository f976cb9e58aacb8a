cmake_minimum_required(VERSION 3.21)

# As in the project's own CMakeLists.txt, for an environment that has only put ROOT on the PATH.
execute_process(COMMAND root-config --prefix OUTPUT_VARIABLE root_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
list(APPEND CMAKE_PREFIX_PATH ${root_prefix})

project(lundframe_sanitized LANGUAGES CXX)
find_package(Threads REQUIRED)
find_package(ROOT 6.36 CONFIG REQUIRED COMPONENTS ROOTDataFrame)
set(CMAKE_CXX_STANDARD ${ROOT_CXX_STANDARD})
include_directories(../../include)
add_compile_options(-g1 -Wall -Wextra -Wshadow -Werror)

file(GLOB thread_core ../../src/core/*.cpp)
set(thread_flags -fsanitize=thread)

set(address_core ${thread_core} plainBlocks.cpp)
list(FILTER address_core EXCLUDE REGEX "/Buffer.cpp$")
set(address_flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)

# To find uses after a return, GCC moves local variables to frames that are not aligned for vectors of 512 bits.
set_source_files_properties(../../src/core/kernels.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:--param=asan-use-after-return=0>)

foreach(sanitizer address thread)
  add_library(${sanitizer} OBJECT ${${sanitizer}_core})
  target_compile_options(${sanitizer} PRIVATE -O1 PUBLIC ${${sanitizer}_flags})
  target_link_options(${sanitizer} PUBLIC ${${sanitizer}_flags})
  target_link_libraries(${sanitizer} PUBLIC Threads::Threads)
  set_target_properties(${sanitizer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

  add_executable(core_${sanitizer} core.cpp)
  target_compile_options(core_${sanitizer} PRIVATE -O1)
  target_link_libraries(core_${sanitizer} PRIVATE ${sanitizer})
endforeach()

# RDataFrame's headers are slow to compile, so each of these is one unoptimised unit. The interpreter finds the nodes
# that read columns among the program's own symbols.
file(GLOB_RECURSE framework ../../src/framework/*.cpp ../../src/common/*.cpp ../../src/algorithms/*.cpp)
add_executable(files ../../src/precompiled.cpp ${framework} ../../src/arrays/ArrayChain.cpp
                     arrays.cpp damage.cpp files.cpp foreign.cpp isolated.cpp links.cpp namedFiles.cpp writing.cpp)
add_executable(threads ../../src/precompiled.cpp ${framework} threads.cpp)
target_link_libraries(files PRIVATE address ROOT::ROOTDataFrame ${CMAKE_DL_LIBS})
target_link_libraries(threads PRIVATE thread ROOT::ROOTDataFrame ${CMAKE_DL_LIBS})
set_target_properties(files threads PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 ENABLE_EXPORTS ON)
set_source_files_properties(isolated.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
