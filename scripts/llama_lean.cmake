# Included into llama.cpp's build, mostly to shorten it. The Python bindings never load the common library.
set(LLAMA_BUILD_COMMON OFF)

# Each of the many model sources spends its time on the same headers, so they are compiled in groups.
function(group_model_sources)
    file(GLOB sources "${CMAKE_CURRENT_SOURCE_DIR}/src/models/*.cpp")
    set(position 0)
    foreach(source IN LISTS sources)
        # File-local names could clash within a group.
        file(STRINGS "${source}" local_names REGEX "^static ")
        if(local_names)
            continue()
        endif()
        math(EXPR group "${position} / 20")
        math(EXPR position "${position} + 1")
        set_source_files_properties("${source}" TARGET_DIRECTORY llama PROPERTIES UNITY_GROUP "models${group}")
    endforeach()
    set_target_properties(llama PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
cmake_language(DEFER CALL group_model_sources)

# llama.cpp builds every processor variant or one. Those not in CITEWELL_VARIANTS are emptied, and then never chosen.
function(empty_unwanted_variants)
    set(nothing "${CMAKE_CURRENT_BINARY_DIR}/nothing.c")
    file(WRITE "${nothing}" "int nothing;\n")
    foreach(backend IN LISTS GGML_AVAILABLE_BACKENDS)
        if(backend MATCHES "^ggml-cpu-" AND NOT backend MATCHES "-(${CITEWELL_VARIANTS})$")
            set_target_properties(${backend} PROPERTIES SOURCES "${nothing}" LINK_LIBRARIES "" COMPILE_OPTIONS "")
        endif()
    endforeach()
endfunction()
if(CITEWELL_VARIANTS)
    cmake_language(DEFER CALL empty_unwanted_variants)
endif()

set(old_vulkan "${CMAKE_CURRENT_LIST_DIR}/llama_old_vulkan.hpp")
function(allow_old_vulkan_headers)
    if(TARGET ggml-vulkan AND NOT MSVC)
        set_source_files_properties("${CMAKE_CURRENT_SOURCE_DIR}/ggml/src/ggml-vulkan/ggml-vulkan.cpp"
            TARGET_DIRECTORY ggml-vulkan PROPERTIES COMPILE_OPTIONS "-include;${old_vulkan}")
    endif()
endfunction()
cmake_language(DEFER CALL allow_old_vulkan_headers)
