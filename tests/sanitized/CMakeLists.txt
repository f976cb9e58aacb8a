cmake_minimum_required(VERSION 3.21)
project(lundframe_sanitized LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Threads REQUIRED)

file(GLOB sources ../../src/core/*.cpp)

# Recycled blocks would hide overruns and stale pointers from the address sanitizer, so fuzz.cpp has plain ones for it.
set(without_recycling ${sources})
list(FILTER without_recycling EXCLUDE REGEX "/Buffer.cpp$")
add_executable(address fuzz.cpp ${without_recycling})
target_compile_definitions(address PRIVATE PLAIN_BLOCKS _GLIBCXX_ASSERTIONS)
set(address_flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)

add_executable(thread fuzz.cpp ${sources})
set(thread_flags -fsanitize=thread)

foreach(program address thread)
  target_include_directories(${program} PRIVATE ../../include)
  target_compile_options(${program} PRIVATE -O1 -g1 -Wall -Wextra -Wshadow -Werror ${${program}_flags})
  target_link_options(${program} PRIVATE ${${program}_flags})
  target_link_libraries(${program} PRIVATE Threads::Threads)
endforeach()
