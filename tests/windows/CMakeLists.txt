# A user's project, on the installed DLLs. The test gives it the C client's README as GAME.
cmake_minimum_required(VERSION 3.22)
project(game C)
find_package(slidebox 0.1 REQUIRED)

add_executable(caller caller.c)
target_link_libraries(caller PRIVATE slidebox::client_shared)
add_executable(game ${GAME})
target_link_libraries(game PRIVATE slidebox::client_shared)
add_executable(static_game ${GAME})
target_link_libraries(static_game PRIVATE slidebox::client)
