# Sets `page_source` to a generated C file that holds the report page's HTML, CSS and JavaScript.
set(web ${PROJECT_SOURCE_DIR}/src/report/page/web)
set(page_source ${PROJECT_BINARY_DIR}/generated/page_text.c)
file(GLOB web_files CONFIGURE_DEPENDS ${web}/*)
add_custom_command(OUTPUT ${page_source}
  COMMAND ${CMAKE_COMMAND} -DWEB=${web} -DOUTPUT=${page_source}
    -DSCRIPTS=dom.js,address.js,pictures.js,stage.js,viewer.js,chart.js,timeline.js,table.js,findings.js,hero.js,main.js
    -P ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  DEPENDS ${web_files} ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  COMMENT "Embedding the report page" VERBATIM)
