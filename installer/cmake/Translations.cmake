# The text for translators, and their translations. docs/translating.md has the steps.

foreach(tool lupdate lconvert lrelease xgettext)
    # A tool that is missing is named by the one target that needs it.
    find_program(WARPGLASS_${tool} ${tool} HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} ${QT_HOST_PATH}/lib/qt6/bin)
endforeach()

file(GLOB_RECURSE texts RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
    app/*.cpp app/*.h core/*.cpp core/*.h ui/*.cpp ui/*.h)
list(JOIN texts "\n" listing)
set(work ${PROJECT_BINARY_DIR}/translations)
file(CONFIGURE OUTPUT ${work}/sources.txt CONTENT "${listing}\n")

# lupdate finds the window's tr(). It takes only calls that have a class for context, so xgettext finds phrase().
set(WARPGLASS_TEMPLATE ${work}/warpglass.ts)
add_custom_command(OUTPUT ${WARPGLASS_TEMPLATE}
    COMMAND ${WARPGLASS_lupdate} -silent -no-obsolete -I . app/window ui -ts ${work}/window.ts
    COMMAND ${WARPGLASS_xgettext} --language=C++ --from-code=UTF-8 --keyword= --keyword=phrase
        --files-from=${work}/sources.txt --output=${work}/core.pot
    COMMAND ${WARPGLASS_lconvert} -locations none -i ${work}/window.ts ${work}/core.pot -o ${WARPGLASS_TEMPLATE}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ${texts}
    COMMENT "Collecting the text for translators"
    VERBATIM)
add_custom_target(translation-template DEPENDS ${WARPGLASS_TEMPLATE})

# warpglass_translation(FILE.ts) makes the target of that name, which puts FILE.qm where the built programs look.
function(warpglass_translation source)
    cmake_path(GET source STEM name)
    set(folder ${PROJECT_BINARY_DIR}/share/warpglass/translations)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${folder}/${name}.qm
        COMMAND ${WARPGLASS_lrelease} -silent -nounfinished ${source} -qm ${folder}/${name}.qm
        DEPENDS ${source}
        VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${folder}/${name}.qm)
endfunction()

file(GLOB translations CONFIGURE_DEPENDS resources/translations/warpglass_*.ts)
add_custom_target(all-translations)
foreach(source IN LISTS translations)
    warpglass_translation(${source})
    cmake_path(GET source STEM name)
    add_dependencies(all-translations ${name})
    install(FILES ${PROJECT_BINARY_DIR}/share/warpglass/translations/${name}.qm
        DESTINATION share/warpglass/translations)
endforeach()
