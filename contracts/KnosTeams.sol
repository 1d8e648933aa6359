// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {IAccessControl} from "@openzeppelin/contracts/access/IAccessControl.sol";
import {Clones} from "@openzeppelin/contracts/proxy/Clones.sol";
import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {KnosTeam} from "./KnosTeam.sol";

/// @title Makes knos teams, and checks a read in one call
/// @dev There is no owner, no upgrade path and no way to send funds.
contract KnosTeams {
    /// @dev The folders that one owner is said to have granted to a team.
    struct Held {
        address owner;
        bytes32[] folderIds;
    }

    /// @dev All that one read depends on, with the block that it is from.
    struct Verdict {
        uint256 chainId;
        uint256 blockNumber;
        uint256 timestamp;
        KnosTeam.Standing reader;
        KnosTeam.Settings settings;
        // For each owner, bit `i` is set if their folder `i` is granted to the team right now.
        uint256[] live;
    }

    /// @notice Where grants live, on every chain.
    address public constant ACCESS = 0x01459b6672704B7a4731dfdB3c6df9Ea06a19d33;
    /// @notice How many of one owner's folders `check` looks at. Any more are not live.
    uint256 public constant MAX_FOLDERS = 50;
    /// @notice The code that every team runs.
    address public immutable IMPLEMENTATION = address(new KnosTeam());

    /// @notice Says whether an address is a team that this contract made.
    mapping(address team => bool) public isTeam;

    /// @notice A team was made.
    event TeamCreated(address indexed team, address indexed founder);

    /// @notice The address is not a team that this contract made.
    error KnosUnknownTeam(address team);

    /// @notice Makes a team at `teamFor(msg.sender, salt)`, with the caller as its admin and hub.
    /// @dev Reverts if the caller has used the salt, so sending this twice cannot make two teams.
    function create(
        bytes32 salt,
        bytes calldata sealedName,
        bytes calldata sealedFounderName
    ) external returns (address team) {
        team = Clones.cloneDeterministic(IMPLEMENTATION, _saltOf(msg.sender, salt));
        isTeam[team] = true;
        emit TeamCreated(team, msg.sender);
        KnosTeam(team).initialize(msg.sender, sealedName, sealedFounderName);
    }

    /// @notice Returns the address that `create` gives a founder's team.
    function teamFor(address founder, bytes32 salt) external view returns (address) {
        return Clones.predictDeterministicAddress(IMPLEMENTATION, _saltOf(founder, salt));
    }

    /// @notice Says what `reader` is in a team, and which of some folders the team may read.
    /// @dev It enumerates nothing, so its cost depends only on what the caller asks about. A folder is live
    /// if `KnosAccess` grants it to the team, and the team says that its owner may have shared.
    function check(
        KnosTeam team,
        address reader,
        Held[] calldata held
    ) external view returns (Verdict memory verdict) {
        if (!isTeam[address(team)]) revert KnosUnknownTeam(address(team));
        verdict = Verdict({
            chainId: block.chainid,
            blockNumber: block.number,
            timestamp: block.timestamp,
            reader: team.standingOf(reader),
            settings: team.settings(),
            live: new uint256[](held.length)
        });
        for (uint256 i = 0; i < held.length; ++i) {
            if (team.mayHaveShared(held[i].owner)) verdict.live[i] = _liveAmong(held[i], address(team));
        }
    }

    function _liveAmong(Held calldata held, address team) private view returns (uint256 bits) {
        uint256 count = Math.min(held.folderIds.length, MAX_FOLDERS);
        for (uint256 i = 0; i < count; ++i) {
            // As `KnosAccess.roleFor`, without the cost of a call.
            bytes32 role = keccak256(abi.encode(held.owner, held.folderIds[i]));
            if (IAccessControl(ACCESS).hasRole(role, team)) bits |= 1 << i;
        }
    }

    function _saltOf(address founder, bytes32 salt) private pure returns (bytes32) {
        return keccak256(abi.encode(founder, salt));
    }
}
