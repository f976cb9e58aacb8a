cmake_minimum_required(VERSION 3.21...3.30)

# An environment may have put ROOT on the PATH without telling CMake of its dependencies or its compiler.
execute_process(COMMAND root-config --prefix OUTPUT_VARIABLE root_prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND root-config --cxx OUTPUT_VARIABLE root_compiler OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
list(APPEND CMAKE_PREFIX_PATH ${root_prefix})
if(root_compiler AND EXISTS "${root_prefix}/bin/${root_compiler}" AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_CXX_COMPILER ${root_prefix}/bin/${root_compiler})
endif()

file(STRINGS python/lundframe/__init__.py version_line REGEX "^__version__ = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(lundframe VERSION ${version} LANGUAGES CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # there are none, and scanning would turn the unity builds off
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The build folder has the shape of an installation, where the library finds the headers and the models beside itself.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
foreach(folder include share)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${folder} SYMBOLIC)
endforeach()
set(CMAKE_INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
add_compile_options(-Wall -Wextra -Wshadow $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

# Sets `sources` and `flags` for one of the libraries. A job that has to build one itself reads the same file.
function(lundframe_read_recipe part)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/libraries.json)
  file(READ src/libraries.json recipes)
  foreach(key folders flags)
    string(JSON ${key} GET "${recipes}" ${part} ${key})
    separate_arguments(${key})
  endforeach()
  list(TRANSFORM folders REPLACE ".+" "src/\\0/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${folders})
  set(sources ${sources} PARENT_SCOPE)
  set(flags ${flags} PARENT_SCOPE)
endfunction()

# The physics and its kernels. It depends on neither ROOT nor FastJet, so one binary serves every build of those.
lundframe_read_recipe(kernels)
add_library(core SHARED ${sources})
add_library(lundframe::core ALIAS core)
set_target_properties(core PROPERTIES OUTPUT_NAME lundframe_core INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
                                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(src/core/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_features(core PUBLIC cxx_std_17)
target_include_directories(core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_options(core PRIVATE ${flags})
set(targets core)

# Makes a source file that instantiates every algorithm, so that nothing has to list them.
function(lundframe_list_algorithms file)
  file(GLOB headers CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include/lundframe/algorithms/*.h)
  foreach(header ${headers})
    cmake_path(GET header STEM name)
    string(APPEND includes "#include \"lundframe/algorithms/${name}.h\"\n")
    string(APPEND entries "  enter<class ${name}>(\"${name}\", algorithms);\n")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/src/arrays/builtIn.cpp.in ${file} @ONLY)
endfunction()

# The Python module, which runs the algorithms on arrays. It hides its symbols, since ROOT's have other array types.
option(LUNDFRAME_ARRAYS "Build the Python module, if nanobind is found" ${PROJECT_IS_TOP_LEVEL})
if(LUNDFRAME_ARRAYS)
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(SKBUILD OR (Python_FOUND AND nanobind_ROOT))
  find_package(nanobind CONFIG REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS src/framework/describe/*.cpp src/common/*.cpp src/algorithms/*.cpp)
  lundframe_list_algorithms(builtIn.cpp)
  set(bindings src/arrays/likelihood.cpp src/arrays/module.cpp src/arrays/storedFiles.cpp)
  nanobind_add_module(lundframe_arrays STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN lundframe ${bindings}
                      src/arrays/ArrayChain.cpp ${sources} ${PROJECT_BINARY_DIR}/builtIn.cpp)
  get_target_property(linked lundframe_arrays LINK_LIBRARIES)
  list(FILTER linked INCLUDE REGEX "^nanobind")
  target_compile_options(${linked} PRIVATE -w) # these are nanobind's own sources
  set_target_properties(lundframe_arrays PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(${bindings} ${PROJECT_BINARY_DIR}/builtIn.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(lundframe_arrays PRIVATE src/arrays)
  target_compile_definitions(lundframe_arrays PRIVATE LUNDFRAME_WITHOUT_ROOT)
  target_compile_options(lundframe_arrays PRIVATE $<$<CONFIG:Release>:-O2>)
  target_link_libraries(lundframe_arrays PRIVATE core ${CMAKE_DL_LIBS})
  install(TARGETS lundframe_arrays LIBRARY DESTINATION lib)
endif()

# The framework. It loads only into the ROOT that it was built with, so its name says which that is.
find_package(ROOT 6.36 CONFIG COMPONENTS ROOTDataFrame)
if(ROOT_FOUND)
  lundframe_read_recipe(framework)
  add_library(lundframe SHARED src/precompiled.cpp ${sources})
  add_library(lundframe::lundframe ALIAS lundframe)
  math(EXPR root_version "${ROOT_VERSION_MAJOR} * 10000 + ${ROOT_VERSION_MINOR} * 100 + ${ROOT_VERSION_PATCH}")
  set_target_properties(lundframe PROPERTIES OUTPUT_NAME lundframe_root${root_version}_cxx${ROOT_CXX_STANDARD}
                                             UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(src/precompiled.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_features(lundframe PUBLIC cxx_std_${ROOT_CXX_STANDARD})
  target_compile_options(lundframe PRIVATE "$<$<CONFIG:Release>:${flags}>")
  target_link_libraries(lundframe PUBLIC core ROOT::ROOTDataFrame PRIVATE ${CMAKE_DL_LIBS})
  list(APPEND targets lundframe)
endif()

include(CMakePackageConfigHelpers)
configure_file(cmake/lundframeConfig.cmake.in lundframeConfig.cmake @ONLY)
write_basic_package_version_file(lundframeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS ${targets} EXPORT lundframeTargets LIBRARY DESTINATION lib)
install(EXPORT lundframeTargets NAMESPACE lundframe:: DESTINATION lib/cmake/lundframe)
install(FILES ${PROJECT_BINARY_DIR}/lundframeConfig.cmake ${PROJECT_BINARY_DIR}/lundframeConfigVersion.cmake
        DESTINATION lib/cmake/lundframe)
install(DIRECTORY include share DESTINATION .)

# The Python package also runs the shipped jobs, and has ROOT's interpreter compile what no library fits.
if(SKBUILD)
  install(DIRECTORY options src DESTINATION . PATTERN __pycache__ EXCLUDE)
endif()
