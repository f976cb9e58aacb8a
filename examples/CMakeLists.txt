cmake_minimum_required(VERSION 3.21)
project(analysis LANGUAGES CXX)

find_package(lundframe REQUIRED)
add_executable(analysis analysis.cpp)
target_link_libraries(analysis PRIVATE lundframe::lundframe)
