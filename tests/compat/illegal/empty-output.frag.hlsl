// CHECK: OpEntryPoint Fragment %main "main"{{$}}
struct Nothing {};

Nothing main()
{
    Nothing nothing;
    return nothing;
}
