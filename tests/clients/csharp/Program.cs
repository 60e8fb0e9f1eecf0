// Runs one public method of Scenarios, or prints the layouts. test_csharp.py is the test runner.
using Slidebox.Tests;

if (args[0] == "layouts")
{
    Layouts.PrintAsC();
    return;
}
using var scenarios = new Scenarios(bakedPath: args[1], address: args[2], refusingAddress: args[3]);
typeof(Scenarios).GetMethod(args[0])!.Invoke(scenarios, null);
