namespace Slidebox.Tests;

/// <summary>
/// Players who replay inputs among bodies and one another, on a kerb that rises and turns, and
/// shoot. Each tick is played here and on the server.
/// </summary>
internal sealed class Game : IDisposable
{
    private const int Players = 24;
    private const int InputsEach = 2;

    private readonly World _world;
    private readonly Client _client;
    private readonly Dynamics _dynamics;
    private readonly Random _random = new(1);
    private readonly MoveRow[] _players = new MoveRow[Players];
    private readonly RayRow[] _shots = new RayRow[Players];
    private readonly BodyRow[] _crates = new BodyRow[4];
    private readonly PoseRow[] _lifts = new PoseRow[1];
    private readonly PinnedArray<InputRow> _inputs = new(Players * InputsEach);
    private readonly Reply<MoveResult> _reply = new();
    private int _tick;

    public Game(World world, Client client)
    {
        (_world, _client, _dynamics) = (world, client, new Dynamics(world));
        for (int i = 0; i < Players; i++)
        {
            ref MoveRow player = ref _players[i];
            player = world.DefaultMove();
            player.Position = new Vec3(i % 6 * 1.7 - 6.5, 1.3, i / 6 * 3.5 - 6);
            player.HalfExtents = new Vec3(0.3, 0.9, 0.3);
            player.Shape = (Shape)(i % 4);
            player.Dt = 1.0 / 60;
            player.Triggers = true;
            player.Inputs = _inputs.Slice(i * InputsEach, InputsEach);
        }
        for (int i = 0; i < _crates.Length; i++)
        {
            _crates[i].Position = new Vec3(i * 2.5 - 6, 0.5, -0.8);
            _crates[i].HalfExtents = new Vec3(0.5, 0.5, 0.5);
        }
        _lifts[0] = world.DefaultPose();
        _lifts[0].Object = world.FindObject("kerb")!.Value;
        _lifts[0].Moving = true;
    }

    public MoveResult[] Predicted { get; } = new MoveResult[Players];

    public MoveResult[] Served { get; } = new MoveResult[Players];

    public HitResult[] PredictedHits { get; } = new HitResult[Players];

    public HitResult[] ServedHits { get; } = new HitResult[Players];

    /// <summary>The calls of malloc with which the core has built the poses' tree.</summary>
    public long PoseAllocations { get; private set; }

    public void Tick()
    {
        Steer();
        _dynamics.Update(_crates, default);
        long before = Check.NativeAllocations();
        _dynamics.Update(_crates, _lifts);
        PoseAllocations += Check.NativeAllocations() - before;
        var options = new CallOptions
        {
            World = "é world",
            Hash = _world.Info.Hash,
            DeadlineMs = 60_000,
            Bodies = _crates,
            Poses = _lifts,
        };
        _world.Raycast(_shots, PredictedHits, _dynamics);
        _client.Raycast(_shots, ServedHits, options);

        options.Collide = _tick % 3 > 0;
        _world.Move(_players, Predicted, _dynamics, options.Collide);
        if (_tick % 2 == 0)
        {
            _client.Move(_players, Served, options);
        }
        else
        {
            _client.BeginMove(_players, _reply, options);
            _client.Process();
            _client.Wait();
            _reply.Read(Served);
        }
        _ = _world.Move(_players[0], _dynamics).Contacts.Length;

        for (int i = 0; i < Players; i++)
        {
            (_players[i].Position, _players[i].Velocity) = (Served[i].Position, Served[i].Velocity);
        }
    }

    public void Dispose()
    {
        _dynamics.Dispose();
        _inputs.Dispose();
    }

    private double Spread(double most) => most * (2 * _random.NextDouble() - 1);

    private void Steer()
    {
        ref PoseRow lift = ref _lifts[0];
        (lift.FromTranslation, lift.FromRotation) = (lift.Translation, lift.Rotation);
        lift.Translation.Y = 0.1 * (1 - Math.Cos(++_tick / 20.0));
        lift.Rotation = new Quat(0, 0.02 * Math.Sin(_tick / 30.0), 0, 1);
        for (int i = 0; i < Players; i++)
        {
            Vec3 at = _players[i].Position;
            for (int k = i * InputsEach; k < (i + 1) * InputsEach; k++)
            {
                if (_tick % 20 == 1)
                {
                    _inputs[k].Wish = new Vec3(Spread(5), 0, Spread(5)) - at * 0.5;
                }
                _inputs[k].Jump = _random.Next(60) == 0 ? 4 : 0;
            }
            _shots[i].Position = at;
            _shots[i].Delta = new Vec3(Spread(9), Spread(3), Spread(9));
        }
    }
}
