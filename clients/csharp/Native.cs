// What slidebox.h and slidebox_client.h declare by hand. The rest is in generated/.
#nullable enable
#pragma warning disable CS0169, CS0649 // C fills these fields.
using System;
using System.Runtime.InteropServices;

namespace Slidebox
{
    /// <summary>Names the struct of C that the tests hold this one's layout against.</summary>
    [AttributeUsage(AttributeTargets.Struct)]
    internal sealed class CStructAttribute : Attribute
    {
        public CStructAttribute(string name) => Name = name;

        public string Name { get; }
    }

    internal enum Status { Ok, BadRequest, BadLevel, OutOfMemory }

    [CStruct("sb_error")]
    internal unsafe struct Error
    {
        public fixed byte Message[512];

        public static void Check(Status status, Error* error)
        {
            if (status != Status.Ok)
            {
                throw new SlideboxException(status, Utf8.Read(error->Message));
            }
        }
    }

    [CStruct("sb_surface")]
    internal struct Surface
    {
        public IntPtr Object, Material;
        public uint FirstTriangle, Layers;
        public byte Trigger;
    }

    [CStruct("sb_mesh")]
    internal unsafe struct Mesh
    {
        public void* Vertices;
        public nuint VertexCount;
        public void* Indices;
        public nuint TriangleCount;
        public nuint Surfaces, SurfaceCount, LayerNames, LayerCount;
        public nuint Terrains, TerrainCount, Models, ModelCount;
    }

    [CStruct("sb_world_options")]
    internal struct WorldOptions
    {
        public IntPtr Kernel;
        public Axis Up;
        public byte LeftHanded;
        public double UnitsPerMetre;
    }

    [CStruct("sb_world_info")]
    internal unsafe struct WorldFacts
    {
        public const int MaxLayers = 32;

        public fixed byte Hash[17];
        public IntPtr Kernel;
        public nuint Triangles, MemoryBytes;
        public Vec3 Low, High;
        public double Area, Skin;
        public Axis Up;
        public byte LeftHanded;
        public double UnitsPerMetre;
        public fixed ulong LayerNames[MaxLayers];
        public nuint LayerCount;
    }

    [CStruct("sb_client_error")]
    internal unsafe struct ClientError
    {
        public fixed byte Code[32];
        public fixed byte Message[512];
        public nuint BadRows;

        public static SlideboxException ToException(ClientError* error, int[]? badRows = null) =>
            new(Utf8.Read(error->Code), Utf8.Read(error->Message), badRows);
    }

    [CStruct("sb_client_options")]
    internal unsafe struct ConnectionOptions
    {
        public IntPtr* Replicas;
        public IntPtr Token;
        public uint TimeoutMs, ConnectTimeoutMs, MaxResends;
        public nuint MaxReplyBytes;
        public IntPtr BeforeClose, Context;
        public byte RetryBusy;
    }

    [CStruct("sb_field")]
    internal struct Field
    {
        public IntPtr Name;
        public int Kind;
        public IntPtr Data;
        public nuint Count;
        public Vec3 Numbers;
        public ulong Integer;
    }

    [CStruct("sb_output_names")]
    internal unsafe struct OutputNames
    {
        public fixed ulong Names[64];
    }

    internal abstract class NativeHandle : SafeHandle
    {
        protected NativeHandle() : base(IntPtr.Zero, true)
        {
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Destroy();

        protected override bool ReleaseHandle()
        {
            Destroy();
            return true;
        }
    }

    internal sealed class WorldHandle : NativeHandle
    {
        protected override void Destroy() => Native.sb_world_destroy(handle);
    }

    internal sealed class ScratchHandle : NativeHandle
    {
        protected override void Destroy() => Native.sb_scratch_destroy(handle);
    }

    internal sealed class DynamicsHandle : NativeHandle
    {
        private WorldHandle? _world;

        /// <summary>Makes the world outlast this, whichever is disposed first.</summary>
        public void Hold(WorldHandle world)
        {
            bool held = false;
            world.DangerousAddRef(ref held);
            _world = world;
        }

        protected override void Destroy()
        {
            Native.sb_dynamics_destroy(handle);
            _world?.DangerousRelease();
        }
    }

    internal sealed class ClientHandle : NativeHandle
    {
        protected override void Destroy() => Native.sb_client_destroy(handle);
    }

    /// <summary>A bool of C comes back as a byte.</summary>
    internal static unsafe partial class Native
    {
        private const string CoreLibrary = "slidebox-core";
        private const string ClientLibrary = "slidebox-client";

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern int sb_movement_version();

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_world_create(
            Mesh* mesh, WorldOptions* options, out WorldHandle world, Error* error);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_world_load_baked(
            void* bytes, nuint size, IntPtr kernel, out WorldHandle world, Error* error);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sb_world_destroy(IntPtr world);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern WorldFacts* sb_world_describe(WorldHandle world);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Surface sb_world_surface(WorldHandle world, uint triangle);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern uint sb_world_find_object(WorldHandle world, byte* name, nuint length);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_world_match_objects(
            WorldHandle world, byte* pattern, uint* off, uint capacity, uint* count, Error* error);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr sb_world_object_name(WorldHandle world, uint number);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern ScratchHandle sb_scratch_create();

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sb_scratch_destroy(IntPtr scratch);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* sb_scratch_error(ScratchHandle scratch);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_world_move_colliding(
            WorldHandle world, void* rows, nuint count, ScratchHandle scratch, void* results);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_world_overlap_hit(
            WorldHandle world, void* row, ScratchHandle scratch, void* result);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_world_overlap_triggers(
            WorldHandle world, void* row, ScratchHandle scratch, void* result);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_world_raycast_triggers(
            WorldHandle world, void* row, ScratchHandle scratch, HitResult* result, void* triggers);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_dynamics_create(
            WorldHandle world, BodyRow* bodies, nuint bodyCount, PoseRow* poses, nuint poseCount,
            out DynamicsHandle dynamics, Error* error);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status sb_dynamics_update(
            DynamicsHandle dynamics, BodyRow* bodies, nuint bodyCount, PoseRow* poses,
            nuint poseCount, Error* error);

        [DllImport(CoreLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sb_dynamics_destroy(IntPtr dynamics);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern ConnectionOptions sb_default_client_options();

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern ClientHandle sb_client_create(
            IntPtr address, ConnectionOptions* options, ClientError* error);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sb_client_destroy(IntPtr client);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr sb_client_call(
            ClientHandle client, IntPtr method, Field* fields, nuint count, ClientError* error);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte sb_client_send(
            ClientHandle client, IntPtr method, Field* fields, nuint count, IntPtr onReply,
            IntPtr context, ClientError* error);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sb_client_process(ClientHandle client);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern void sb_client_wait(ClientHandle client);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Field sb_bool_field(
            IntPtr name, [MarshalAs(UnmanagedType.U1)] bool value);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Field sb_number_field(IntPtr name, double value);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Field sb_integer_field(IntPtr name, ulong value);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Field sb_vec3_field(IntPtr name, Vec3 value);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Field sb_text_field(IntPtr name, byte* text);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Field sb_move_outputs(
            void* rows, nuint count, [MarshalAs(UnmanagedType.U1)] bool hasDynamics,
            OutputNames* storage);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte sb_read_moves_of(
            IntPtr result, void* rows, void* results, nuint count, ClientError* error);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte sb_row_failed(IntPtr result, nuint row, ClientError* error);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr sb_value_get(IntPtr map, byte* name);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr sb_value_at(IntPtr list, nuint index);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern nuint sb_value_count(IntPtr list);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern double sb_value_number(IntPtr value);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern Vec3 sb_value_vec3(IntPtr value);

        [DllImport(ClientLibrary, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* sb_value_bytes(IntPtr value, nuint* size);
    }
}
